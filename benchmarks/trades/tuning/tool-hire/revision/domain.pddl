; Tool hire counter: the rules are those of spec.md.
(define (domain tool-hire)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :equality
                 :quantified-preconditions :conditional-effects :numeric-fluents)
  (:types tool customer)

  (:predicates
    (on-shelf ?t - tool)
    (out-with ?t - tool ?c - customer)
    (reserved ?t - tool ?c - customer)
    (due ?t - tool)
    (trade ?c - customer)
    (on-stop ?c - customer))

  (:functions
    (fee ?t - tool)
    (hires ?t - tool)
    (balance ?c - customer)
    (tools-out ?c - customer))

  ; Trade customers have no credit limit, but the limit on tools holds for all.
  (:action hire
    :parameters (?c - customer ?t - tool)
    :precondition (and (not (on-stop ?c)) (on-shelf ?t) (not (due ?t))
                       (forall (?o - customer) (imply (reserved ?t ?o) (= ?o ?c)))
                       (or (trade ?c) (<= (+ (balance ?c) (fee ?t)) 500)) (<= (+ (tools-out ?c) 1) 3))
    :effect (and (not (on-shelf ?t)) (out-with ?t ?c) (not (reserved ?t ?c))
                 (increase (balance ?c) (fee ?t)) (increase (tools-out ?c) 1)))

  (:action reserve
    :parameters (?c - customer ?t - tool)
    :precondition (and (not (on-stop ?c)) (not (on-shelf ?t)) (not (out-with ?t ?c))
                       (forall (?o - customer) (not (reserved ?t ?o))))
    :effect (reserved ?t ?c))

  ; The count includes the hire that is ending.
  (:action bring-back
    :parameters (?c - customer ?t - tool)
    :precondition (out-with ?t ?c)
    :effect (and (not (out-with ?t ?c)) (on-shelf ?t) (decrease (tools-out ?c) 1) (increase (hires ?t) 1)
                 (when (>= (+ (hires ?t) 1) 5) (due ?t))))

  (:action service
    :parameters (?t - tool)
    :precondition (and (due ?t) (on-shelf ?t))
    :effect (and (not (due ?t)) (assign (hires ?t) 0)))

  (:action settle
    :parameters (?c - customer)
    :precondition (> (balance ?c) 0)
    :effect (and (assign (balance ?c) 0) (not (on-stop ?c))))

  ; The charge may take the balance past the credit limit.
  (:action cancel
    :parameters (?c - customer ?t - tool)
    :precondition (reserved ?t ?c)
    :effect (and (not (reserved ?t ?c)) (increase (balance ?c) 5))))
