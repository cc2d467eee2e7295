(define (domain well)
  (:requirements :typing :numeric-fluents)
  (:types can)
  (:functions (water ?c - can) (poured))
  (:action pour
    :parameters (?c - can)
    :precondition (>= (water ?c) 1.5)
    :effect (and (decrease (water ?c) 1.5) (increase (poured) 1.5))))
