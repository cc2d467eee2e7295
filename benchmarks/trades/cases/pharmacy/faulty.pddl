(define (domain pharmacy)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :conditional-effects
                 :numeric-fluents)
  (:types staffer drug script)

  (:predicates
    (pharmacist ?s - staffer)
    (controlled ?d - drug)
    (recalled ?d - drug)
    (on-order ?d - drug)
    (prescribes ?p - script ?d - drug)
    (hospital ?p - script)
    (exempt ?p - script)
    (screened ?p - script)
    (bagged ?p - script)
    (collected ?p - script))

  (:functions
    (stock ?d - drug)
    (quantity ?p - script)
    (issues ?p - script)
    (takings))

  (:action screen
    :parameters (?s - staffer ?p - script ?d - drug)
    :precondition (and (pharmacist ?s) (prescribes ?p ?d) (not (recalled ?d)) (not (screened ?p)))
    :effect (screened ?p))

  (:action dispense
    :parameters (?s - staffer ?p - script ?d - drug)
    :precondition (and (prescribes ?p ?d) (not (recalled ?d)) (imply (controlled ?d) (pharmacist ?s))
                       (screened ?p) (not (bagged ?p)) (>= (issues ?p) 1) (>= (stock ?d) (quantity ?p))
                       (imply (and (controlled ?d) (not (hospital ?p))) (<= (quantity ?p) 30)))
    :effect (and (bagged ?p) (decrease (stock ?d) (quantity ?p)) (decrease (issues ?p) 1)
                 (when (< (stock ?d) 20) (on-order ?d))))

  (:action hand-out
    :parameters (?s - staffer ?p - script ?d - drug)
    :precondition (and (prescribes ?p ?d) (not (recalled ?d)) (bagged ?p))
    :effect (and (not (bagged ?p)) (collected ?p) (when (not (exempt ?p)) (increase (takings) 9))))

  (:action book-in
    :parameters (?s - staffer ?d - drug)
    :precondition (and (on-order ?d) (not (recalled ?d)) (imply (controlled ?d) (pharmacist ?s))
                       (<= (+ (stock ?d) 100) 150))
    :effect (and (not (on-order ?d)) (increase (stock ?d) 100)))

  (:action write-off
    :parameters (?s - staffer ?d - drug)
    :precondition (and (recalled ?d) (imply (controlled ?d) (pharmacist ?s)) (> (stock ?d) 0))
    :effect (and (assign (stock ?d) 0) (not (on-order ?d)))))
