; Bespoke tailor: the rules are those of spec.md.
(define (domain tailor)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :conditional-effects
                 :numeric-fluents)
  (:types order bolt)

  (:predicates
    (chosen ?o - order ?b - bolt)
    (house-account ?o - order)
    (pattern-on-file ?o - order)
    (check ?b - bolt)
    (remnant ?b - bolt)
    (is-cut ?o - order)
    (pinned ?o - order)
    (finished ?o - order)
    (handed-over ?o - order))

  (:functions
    (hours)
    (metres ?b - bolt)
    (length ?o - order)
    (price ?o - order)
    (paid ?o - order)
    (fittings ?o - order))

  (:action pay
    :parameters (?o - order)
    :precondition (< (paid ?o) (price ?o))
    :effect (increase (paid ?o) 250))

  ; A check takes half a metre more, which also counts towards leaving a remnant.
  (:action cut
    :parameters (?o - order ?b - bolt)
    :precondition (and (or (house-account ?o) (>= (* 2 (paid ?o)) (price ?o))) (>= (hours) 4) (chosen ?o ?b)
                       (not (is-cut ?o)) (not (remnant ?b)) (>= (metres ?b) (length ?o))
                       (imply (check ?b) (>= (metres ?b) (+ (length ?o) 0.5))))
    :effect (and (is-cut ?o) (decrease (hours) 4)
                 (when (check ?b) (decrease (metres ?b) (+ (length ?o) 0.5)))
                 (when (not (check ?b)) (decrease (metres ?b) (length ?o)))
                 (when (or (< (- (metres ?b) (length ?o)) 2)
                         (and (check ?b) (< (- (metres ?b) (length ?o)) 2.5)))
                   (remnant ?b))))

  (:action fit
    :parameters (?o - order)
    :precondition (and (or (house-account ?o) (>= (* 2 (paid ?o)) (price ?o))) (>= (hours) 1) (is-cut ?o)
                       (not (finished ?o)) (not (pinned ?o)))
    :effect (and (pinned ?o) (increase (fittings ?o) 1) (decrease (hours) 1)))

  (:action alter
    :parameters (?o - order)
    :precondition (and (or (house-account ?o) (>= (* 2 (paid ?o)) (price ?o))) (>= (hours) 3) (pinned ?o))
    :effect (and (not (pinned ?o)) (decrease (hours) 3) (increase (price ?o) 40)))

  ; A pattern on file saves one fitting.
  (:action finish
    :parameters (?o - order)
    :precondition (and (or (house-account ?o) (>= (* 2 (paid ?o)) (price ?o))) (>= (hours) 10) (is-cut ?o)
                       (not (pinned ?o)) (not (finished ?o))
                       (or (>= (fittings ?o) 2) (and (pattern-on-file ?o) (>= (fittings ?o) 1))))
    :effect (and (finished ?o) (decrease (hours) 10)))

  (:action hand-over
    :parameters (?o - order)
    :precondition (and (finished ?o) (not (handed-over ?o)) (>= (paid ?o) (price ?o)))
    :effect (handed-over ?o)))
