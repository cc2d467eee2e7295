; Farm cidery: the rules are those of spec.md.
(define (domain cidery)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :equality :conditional-effects
                 :numeric-fluents)
  (:types vat lot)

  (:predicates
    (dirty ?v - vat)
    (pitched ?v - vat)
    (clear ?v - vat)
    (wild ?v - vat)
    (windfall ?l - lot)
    (pressed ?l - lot))

  (:functions
    (litres ?v - vat)
    (capacity ?v - vat)
    (weight ?l - lot)
    (sachets)
    (kegs))

  ; A kilogram gives 0.6 litres.
  (:action press
    :parameters (?l - lot ?v - vat)
    :precondition (and (not (pressed ?l)) (not (dirty ?v)) (not (pitched ?v))
                       (<= (+ (litres ?v) (* 0.6 (weight ?l))) (capacity ?v)))
    :effect (and (pressed ?l) (increase (litres ?v) (* 0.6 (weight ?l))) (when (windfall ?l) (wild ?v))))

  ; A wild vat takes a second sachet.
  (:action pitch
    :parameters (?v - vat)
    :precondition (and (not (dirty ?v)) (not (pitched ?v)) (>= (litres ?v) 80) (>= (sachets) 1)
                       (imply (wild ?v) (>= (sachets) 2)))
    :effect (and (pitched ?v) (when (wild ?v) (decrease (sachets) 2))
                 (when (not (wild ?v)) (decrease (sachets) 1))))

  ; The lees are poured away, so they need no room.
  (:action rack
    :parameters (?from - vat ?to - vat)
    :precondition (and (not (= ?from ?to)) (pitched ?from) (> (litres ?from) 10) (not (dirty ?to))
                       (= (litres ?to) 0) (<= (- (litres ?from) 10) (capacity ?to)))
    :effect (and (assign (litres ?to) (- (litres ?from) 10)) (assign (litres ?from) 0) (pitched ?to)
                 (clear ?to) (dirty ?from) (not (pitched ?from)) (not (clear ?from)) (not (wild ?from))))

  (:action fill-keg
    :parameters (?v - vat)
    :precondition (and (clear ?v) (>= (litres ?v) 50))
    :effect (and (decrease (litres ?v) 50) (increase (kegs) 1)))

  (:action scrub
    :parameters (?v - vat)
    :precondition (dirty ?v)
    :effect (not (dirty ?v))))
