; Funeral home: the rules are those of spec.md.
(define (domain undertaker)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :quantified-preconditions)
  (:types person bay)

  (:predicates
    (in-care ?p - person)
    (in-bay ?p - person ?b - bay)
    (hold ?p - person)
    (certified ?p - person)
    (registered ?p - person)
    (consent ?p - person)
    (infectious ?p - person)
    (pacemaker ?p - person)
    (embalmed ?p - person)
    (viewing-asked ?p - person)
    (viewed ?p - person)
    (cremation ?p - person)
    (at-rest ?p - person))

  ; A coroner's hold does not stop collection.
  (:action collect
    :parameters (?p - person ?b - bay)
    :precondition (and (not (in-care ?p)) (not (at-rest ?p)) (forall (?o - person) (not (in-bay ?o ?b))))
    :effect (and (in-care ?p) (in-bay ?p ?b)))

  ; The release stands in for the medical certificate.
  (:action lift-hold
    :parameters (?p - person)
    :precondition (hold ?p)
    :effect (and (not (hold ?p)) (certified ?p)))

  (:action register
    :parameters (?p - person)
    :precondition (and (certified ?p) (not (registered ?p)))
    :effect (registered ?p))

  (:action embalm
    :parameters (?p - person)
    :precondition (and (in-care ?p) (not (hold ?p)) (registered ?p) (consent ?p) (not (infectious ?p))
                       (not (embalmed ?p)))
    :effect (and (embalmed ?p) (not (pacemaker ?p))))

  ; A family that declined embalming may still view, unless there is infection.
  (:action view
    :parameters (?p - person)
    :precondition (and (in-care ?p) (not (hold ?p))
                       (or (embalmed ?p) (and (not (consent ?p)) (not (infectious ?p)))))
    :effect (viewed ?p))

  (:action funeral
    :parameters (?p - person ?b - bay)
    :precondition (and (in-care ?p) (in-bay ?p ?b) (not (hold ?p)) (registered ?p)
                       (imply (viewing-asked ?p) (viewed ?p)) (imply (cremation ?p) (not (pacemaker ?p))))
    :effect (and (at-rest ?p) (not (in-care ?p)) (not (in-bay ?p ?b)))))
