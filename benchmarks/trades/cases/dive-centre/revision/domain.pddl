; Dive centre: the rules are those of spec.md.
(define (domain dive-centre)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :quantified-preconditions
                 :conditional-effects :numeric-fluents)
  (:types diver cylinder site)

  (:predicates
    (signed ?d - diver)
    (advanced ?d - diver)
    (needs-rest ?d - diver)
    (has ?d - diver ?c - cylinder)
    (logged ?d - diver ?s - site)
    (steel ?c - cylinder)
    (out-of-test ?c - cylinder)
    (guided ?s - site)
    (wreck ?s - site))

  (:functions
    (pressure ?c - cylinder)
    (depth ?s - site)
    (dives ?d - diver))

  ; Steel takes a higher pressure.
  (:action fill
    :parameters (?c - cylinder)
    :precondition (and (not (out-of-test ?c)) (forall (?d - diver) (not (has ?d ?c))) (< (pressure ?c) 200))
    :effect (and (when (steel ?c) (assign (pressure ?c) 230))
                 (when (not (steel ?c)) (assign (pressure ?c) 200))))

  (:action issue
    :parameters (?d - diver ?c - cylinder)
    :precondition (and (signed ?d) (not (out-of-test ?c)) (forall (?o - diver) (not (has ?o ?c)))
                       (forall (?k - cylinder) (not (has ?d ?k))) (>= (pressure ?c) 180))
    :effect (has ?d ?c))

  (:action hand-back
    :parameters (?d - diver ?c - cylinder)
    :precondition (has ?d ?c)
    :effect (not (has ?d ?c)))

  ; A guide extends the depth limit, but does not open a wreck.
  (:action dive
    :parameters (?d - diver ?c - cylinder ?s - site)
    :precondition (and (signed ?d) (has ?d ?c) (not (out-of-test ?c)) (not (needs-rest ?d))
                       (<= (+ (dives ?d) 1) 3) (>= (- (pressure ?c) (+ 40 (* 4 (depth ?s)))) 50)
                       (<= (depth ?s) 40)
                       (or (advanced ?d) (<= (depth ?s) 15) (and (guided ?s) (<= (depth ?s) 30)))
                       (imply (wreck ?s) (advanced ?d)))
    :effect (and (logged ?d ?s) (increase (dives ?d) 1) (decrease (pressure ?c) (+ 40 (* 4 (depth ?s))))
                 (when (> (depth ?s) 12) (needs-rest ?d))))

  (:action rest
    :parameters (?d - diver)
    :precondition (and (needs-rest ?d) (forall (?c - cylinder) (not (has ?d ?c))))
    :effect (not (needs-rest ?d))))
