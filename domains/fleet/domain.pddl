(define (domain fleet)
  (:requirements :typing :negative-preconditions :universal-preconditions :numeric-fluents :action-costs)
  (:types robot station tote)

  (:predicates
    (at ?r - robot ?s - station)
    (aisle ?from - station ?to - station)
    (charger ?s - station)
    (tote-at ?t - tote ?s - station)
    (carrying ?r - robot ?t - tote))

  (:functions
    (total-cost) - number
    (length ?from - station ?to - station) - number
    (battery ?r - robot) - number
    (load ?r - robot) - number
    (capacity ?r - robot) - number
    (weight ?t - tote) - number)

  (:action drive
    :parameters (?r - robot ?from - station ?to - station)
    :precondition (and (at ?r ?from) (aisle ?from ?to) (>= (- (battery ?r) (/ (length ?from ?to) 5)) 10))
    :effect (and (not (at ?r ?from)) (at ?r ?to) (decrease (battery ?r) (/ (length ?from ?to) 5))
                 (increase (total-cost) (length ?from ?to))))

  (:action charge
    :parameters (?r - robot ?s - station)
    :precondition (and (at ?r ?s) (charger ?s) (forall (?t - tote) (not (carrying ?r ?t))))
    :effect (assign (battery ?r) 100))

  (:action pick-up
    :parameters (?r - robot ?t - tote ?s - station)
    :precondition (and (at ?r ?s) (tote-at ?t ?s) (<= (+ (load ?r) (weight ?t)) (capacity ?r)))
    :effect (and (not (tote-at ?t ?s)) (carrying ?r ?t) (increase (load ?r) (weight ?t))))

  (:action put-down
    :parameters (?r - robot ?t - tote ?s - station)
    :precondition (and (at ?r ?s) (carrying ?r ?t))
    :effect (and (not (carrying ?r ?t)) (tote-at ?t ?s) (decrease (load ?r) (weight ?t)))))
