(define (domain bindery)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :quantified-preconditions
                 :conditional-effects)
  (:types book binder press cover)

  (:predicates
    (in-shop ?w - binder)
    (master ?w - binder)
    (rare ?b - book)
    (sewn ?b - book)
    (glued ?b - book)
    (wet ?b - book)
    (pressed ?b - book)
    (cased ?b - book)
    (sent ?b - book)
    (in-press ?b - book ?p - press)
    (cut-for ?c - cover ?b - book)
    (leather ?c - cover)
    (used ?c - cover)
    (companion ?b - book ?other - book))

  (:action sew
    :parameters (?w - binder ?b - book)
    :precondition (and (in-shop ?w) (not (sewn ?b)))
    :effect (sewn ?b))

  (:action glue
    :parameters (?w - binder ?b - book)
    :precondition (and (in-shop ?w) (imply (rare ?b) (master ?w)) (sewn ?b) (not (glued ?b)))
    :effect (and (glued ?b) (wet ?b)))

  (:action load-press
    :parameters (?b - book ?p - press)
    :precondition (and (wet ?b) (forall (?o - book) (not (in-press ?o ?p)))
                       (forall (?q - press) (not (in-press ?b ?q))))
    :effect (in-press ?b ?p))

  (:action empty-press
    :parameters (?b - book ?p - press)
    :precondition (in-press ?b ?p)
    :effect (and (not (in-press ?b ?p)) (not (wet ?b)) (pressed ?b)))

  (:action case-in
    :parameters (?w - binder ?b - book ?c - cover)
    :precondition (and (in-shop ?w) (imply (leather ?c) (master ?w)) (pressed ?b) (not (cased ?b))
                       (cut-for ?c ?b) (not (used ?c)))
    :effect (and (cased ?b) (used ?c) (when (leather ?c) (wet ?b))))

  (:action send-home
    :parameters (?b - book)
    :precondition (and (cased ?b) (not (wet ?b)) (not (sent ?b))
                       (forall (?o - book) (imply (companion ?b ?o) (cased ?o))))
    :effect (sent ?b)))
