; Hill sheep farm: the rules are those of spec.md.
(define (domain sheep-farm)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :equality
                 :quantified-preconditions :conditional-effects :numeric-fluents)
  (:types mob field)

  (:predicates
    (in ?m - mob ?f - field)
    (gate ?from - field ?to - field)
    (pens ?f - field)
    (fouled ?f - field)
    (wormy ?m - mob)
    (quarantined ?m - mob)
    (shorn ?m - mob)
    (sold ?m - mob))

  (:functions
    (head ?m - mob)
    (weight ?m - mob)
    (withholding ?m - mob)
    (hectares ?f - field)
    (grass ?f - field)
    (drum)
    (wool))

  ; The stocking limit does not apply where there are pens.
  (:action move
    :parameters (?m - mob ?from - field ?to - field)
    :precondition (and (in ?m ?from) (gate ?from ?to) (not (quarantined ?m))
                       (forall (?o - mob) (imply (in ?o ?to) (= ?o ?m)))
                       (or (pens ?to) (<= (head ?m) (* 10 (hectares ?to)))))
    :effect (and (not (in ?m ?from)) (in ?m ?to)))

  ; Worms picked up this week do not slow this week's gain.
  (:action graze
    :parameters (?m - mob ?f - field)
    :precondition (and (in ?m ?f) (>= (- (grass ?f) (* 7 (head ?m))) 500))
    :effect (and (decrease (grass ?f) (* 7 (head ?m))) (when (wormy ?m) (increase (weight ?m) 1))
                 (when (not (wormy ?m)) (increase (weight ?m) 2))
                 (when (> (withholding ?m) 0) (decrease (withholding ?m) 1)) (when (fouled ?f) (wormy ?m))))

  (:action drench
    :parameters (?m - mob ?f - field)
    :precondition (and (in ?m ?f) (pens ?f) (or (wormy ?m) (quarantined ?m)) (>= (drum) (* 10 (head ?m))))
    :effect (and (decrease (drum) (* 10 (head ?m))) (not (wormy ?m)) (not (quarantined ?m))
                 (assign (withholding ?m) 2)))

  (:action shear
    :parameters (?m - mob ?f - field)
    :precondition (and (in ?m ?f) (pens ?f) (not (quarantined ?m)) (not (shorn ?m)))
    :effect (and (shorn ?m) (increase (wool) (* 3 (head ?m)))))

  (:action sell
    :parameters (?m - mob ?f - field)
    :precondition (and (in ?m ?f) (pens ?f) (not (quarantined ?m)) (>= (weight ?m) 40)
                       (<= (withholding ?m) 0))
    :effect (and (sold ?m) (not (in ?m ?f))))

  ; Only an empty field is limed.
  (:action lime
    :parameters (?f - field)
    :precondition (and (fouled ?f) (forall (?m - mob) (not (in ?m ?f))))
    :effect (not (fouled ?f))))
