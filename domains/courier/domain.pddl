(define (domain courier)
  (:requirements :typing :negative-preconditions :universal-preconditions :action-costs)
  (:types stop parcel charge)

  (:predicates
    (bike-at ?s - stop)
    (street ?from - stop ?to - stop)
    (socket ?s - stop)
    (battery ?c - charge)
    (one-less ?high - charge ?low - charge)
    (waiting ?p - parcel ?s - stop)
    (addressed ?p - parcel ?s - stop)
    (aboard ?p - parcel)
    (delivered ?p - parcel))

  (:functions
    (total-cost) - number
    (minutes ?from - stop ?to - stop) - number)

  (:action ride
    :parameters (?from - stop ?to - stop ?high - charge ?low - charge)
    :precondition (and (bike-at ?from) (street ?from ?to) (battery ?high) (one-less ?high ?low))
    :effect (and (not (bike-at ?from)) (bike-at ?to) (not (battery ?high)) (battery ?low)
                 (increase (total-cost) (minutes ?from ?to))))

  (:action pedal
    :parameters (?from - stop ?to - stop)
    :precondition (and (bike-at ?from) (street ?from ?to) (forall (?p - parcel) (not (aboard ?p))))
    :effect (and (not (bike-at ?from)) (bike-at ?to)
                 (increase (total-cost) (minutes ?from ?to)) (increase (total-cost) 10)))

  (:action recharge
    :parameters (?s - stop ?low - charge ?high - charge)
    :precondition (and (bike-at ?s) (socket ?s) (battery ?low) (one-less ?high ?low))
    :effect (and (not (battery ?low)) (battery ?high) (increase (total-cost) 15)))

  (:action collect
    :parameters (?p - parcel ?s - stop)
    :precondition (and (bike-at ?s) (waiting ?p ?s))
    :effect (and (not (waiting ?p ?s)) (aboard ?p) (increase (total-cost) 2)))

  (:action deliver
    :parameters (?p - parcel ?s - stop)
    :precondition (and (bike-at ?s) (aboard ?p) (addressed ?p ?s))
    :effect (and (not (aboard ?p)) (delivered ?p) (increase (total-cost) 3))))
