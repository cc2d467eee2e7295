; Public baths: the rules are those of spec.md.
(define (domain swimming-pool)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :quantified-preconditions
                 :conditional-effects :numeric-fluents)
  (:types pool lifeguard group)

  (:predicates
    (is-open ?p - pool)
    (learner ?p - pool)
    (passed ?p - pool)
    (posted ?l - lifeguard ?p - pool)
    (trainee ?l - lifeguard)
    (club ?g - group)
    (admitted ?g - group))

  (:functions
    (chlorine ?p - pool)
    (pressure ?p - pool)
    (guards ?p - pool)
    (bathers ?p - pool)
    (capacity ?p - pool)
    (size ?g - group)
    (store))

  ; Plant work needs a closed pool, and spoils the test.
  (:action dose
    :parameters (?p - pool)
    :precondition (and (not (is-open ?p)) (>= (store) 2) (< (chlorine ?p) 3))
    :effect (and (not (passed ?p)) (decrease (store) 2) (when (learner ?p) (increase (chlorine ?p) 1))
                 (when (not (learner ?p)) (increase (chlorine ?p) 0.5))))

  (:action backwash
    :parameters (?p - pool)
    :precondition (and (not (is-open ?p)) (> (pressure ?p) 15))
    :effect (and (assign (pressure ?p) 8) (assign (chlorine ?p) (/ (chlorine ?p) 2)) (not (passed ?p))))

  ; A failed test takes away an earlier pass.
  (:action test-water
    :parameters (?p - pool)
    :precondition (and)
    :effect (and (when (and (>= (chlorine ?p) 1) (<= (chlorine ?p) 3) (<= (pressure ?p) 15)) (passed ?p))
                 (when (or (< (chlorine ?p) 1) (> (chlorine ?p) 3) (> (pressure ?p) 15)) (not (passed ?p)))))

  (:action post
    :parameters (?l - lifeguard ?p - pool)
    :precondition (and (forall (?q - pool) (not (posted ?l ?q))) (imply (trainee ?l) (>= (guards ?p) 1)))
    :effect (and (posted ?l ?p) (increase (guards ?p) 1)))

  (:action open
    :parameters (?p - pool)
    :precondition (and (not (is-open ?p)) (passed ?p) (>= (guards ?p) 1))
    :effect (is-open ?p))

  ; A club is spared the guard ratio, but not the capacity.
  (:action admit
    :parameters (?g - group ?p - pool)
    :precondition (and (is-open ?p) (not (admitted ?g)) (<= (+ (bathers ?p) (size ?g)) (capacity ?p))
                       (or (club ?g) (<= (+ (bathers ?p) (size ?g)) (* 20 (guards ?p)))))
    :effect (and (admitted ?g) (increase (bathers ?p) (size ?g)) (increase (pressure ?p) 2)))

  (:action close
    :parameters (?p - pool)
    :precondition (is-open ?p)
    :effect (and (not (is-open ?p)) (assign (bathers ?p) 0) (assign (guards ?p) 0)
                 (forall (?l - lifeguard) (not (posted ?l ?p))))))
