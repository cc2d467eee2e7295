; Pawnbroker: the rules are those of spec.md.
(define (domain pawnshop)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :conditional-effects
                 :numeric-fluents)
  (:types item customer)

  (:predicates
    (owns ?c - customer ?i - item)
    (identified ?c - customer)
    (gold ?i - item)
    (flagged ?i - item)
    (appraised ?i - item)
    (pledged ?i - item)
    (notice-sent ?i - item)
    (in-window ?i - item))

  (:functions
    (value ?i - item)
    (debt ?i - item)
    (months ?i - item)
    (till))

  ; The one thing that may be done to a flagged item.
  (:action appraise
    :parameters (?i - item)
    :precondition (not (appraised ?i))
    :effect (appraised ?i))

  ; The till keeps its float at either rate.
  (:action pledge
    :parameters (?c - customer ?i - item)
    :precondition (and (owns ?c ?i) (identified ?c) (appraised ?i) (not (flagged ?i)) (not (pledged ?i))
                       (imply (gold ?i) (>= (- (till) (* 0.7 (value ?i))) 250))
                       (imply (not (gold ?i)) (>= (- (till) (* 0.5 (value ?i))) 250)))
    :effect (and (pledged ?i) (assign (months ?i) 0)
                 (when (gold ?i)
                   (and (decrease (till) (* 0.7 (value ?i))) (assign (debt ?i) (* 0.7 (value ?i)))))
                 (when (not (gold ?i))
                   (and (decrease (till) (* 0.5 (value ?i))) (assign (debt ?i) (* 0.5 (value ?i)))))))

  (:action end-month
    :parameters (?i - item)
    :precondition (and (pledged ?i) (not (flagged ?i)) (< (months ?i) 7))
    :effect (and (increase (months ?i) 1) (increase (debt ?i) 5)))

  (:action redeem
    :parameters (?c - customer ?i - item)
    :precondition (and (owns ?c ?i) (pledged ?i) (not (flagged ?i)))
    :effect (and (not (pledged ?i)) (not (notice-sent ?i)) (increase (till) (debt ?i)) (assign (debt ?i) 0)))

  (:action send-notice
    :parameters (?i - item)
    :precondition (and (pledged ?i) (not (flagged ?i)) (not (notice-sent ?i)) (>= (months ?i) 5))
    :effect (notice-sent ?i))

  ; Cheap items are forfeited without notice.
  (:action forfeit
    :parameters (?c - customer ?i - item)
    :precondition (and (owns ?c ?i) (pledged ?i) (not (flagged ?i)) (> (months ?i) 6)
                       (imply (> (value ?i) 100) (notice-sent ?i)))
    :effect (and (not (pledged ?i)) (not (owns ?c ?i)) (in-window ?i) (assign (debt ?i) 0))))
