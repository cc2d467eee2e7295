(define (domain wetlab)
  (:requirements :adl :typing :action-costs)
  (:types reagent glassware - object
          pipette vessel - glassware
          flask tube - vessel)

  (:predicates
    (contains ?g - glassware ?r - reagent)
    (clean ?g - glassware)
    (capped ?v - vessel)
    (yields ?a - reagent ?b - reagent ?product - reagent))

  (:functions (total-cost) - number)

  (:action uncap
    :parameters (?v - vessel)
    :precondition (capped ?v)
    :effect (and (not (capped ?v)) (increase (total-cost) 2)))

  (:action cap
    :parameters (?v - vessel)
    :precondition (not (capped ?v))
    :effect (and (capped ?v) (increase (total-cost) 2)))

  (:action draw
    :parameters (?p - pipette ?v - vessel)
    :precondition (and (clean ?p) (not (capped ?v)))
    :effect (and (not (clean ?p))
                 (forall (?r - reagent) (when (contains ?v ?r) (contains ?p ?r)))
                 (increase (total-cost) 5)))

  (:action dispense
    :parameters (?p - pipette ?t - tube)
    :precondition (and (not (capped ?t)) (exists (?r - reagent) (contains ?p ?r)))
    :effect (and (not (clean ?t))
                 (forall (?r - reagent) (when (contains ?p ?r) (and (contains ?t ?r) (not (contains ?p ?r)))))
                 (increase (total-cost) 5)))

  (:action shake
    :parameters (?t - tube ?a - reagent ?b - reagent ?product - reagent)
    :precondition (and (capped ?t) (contains ?t ?a) (contains ?t ?b) (yields ?a ?b ?product))
    :effect (and (not (contains ?t ?a)) (not (contains ?t ?b)) (contains ?t ?product)
                 (increase (total-cost) 20)))

  (:action wash
    :parameters (?g - glassware)
    :precondition (and (not (clean ?g))
                       (or (exists (?p - pipette) (= ?p ?g))
                           (exists (?t - tube) (and (= ?t ?g) (not (capped ?t))))))
    :effect (and (clean ?g) (forall (?r - reagent) (not (contains ?g ?r))) (increase (total-cost) 30))))
