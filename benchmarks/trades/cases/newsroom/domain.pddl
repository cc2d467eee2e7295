; Weekly paper: the rules are those of spec.md.
(define (domain newsroom)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :quantified-preconditions
                 :conditional-effects)
  (:types story staffer page)

  (:predicates
    (wrote ?w - staffer ?s - story)
    (editor ?w - staffer)
    (lawyer ?w - staffer)
    (opinion ?s - story)
    (sensitive ?s - story)
    (filed ?s - story)
    (checked ?s - story)
    (cleared ?s - story)
    (approved ?s - story)
    (on-page ?s - story ?p - page)
    (front ?p - page)
    (locked ?p - page))

  (:action file
    :parameters (?w - staffer ?s - story)
    :precondition (and (wrote ?w ?s) (not (filed ?s))
                       (not (exists (?p - page) (and (on-page ?s ?p) (locked ?p)))))
    :effect (filed ?s))

  ; Nobody checks their own work, and a locked page freezes its stories.
  (:action fact-check
    :parameters (?w - staffer ?s - story)
    :precondition (and (not (wrote ?w ?s)) (filed ?s) (not (checked ?s))
                       (not (exists (?p - page) (and (on-page ?s ?p) (locked ?p)))))
    :effect (checked ?s))

  (:action clear
    :parameters (?w - staffer ?s - story)
    :precondition (and (lawyer ?w) (not (wrote ?w ?s)) (checked ?s) (not (cleared ?s))
                       (not (exists (?p - page) (and (on-page ?s ?p) (locked ?p)))))
    :effect (cleared ?s))

  ; Opinion is spared the fact-check, but not the lawyer.
  (:action approve
    :parameters (?w - staffer ?s - story)
    :precondition (and (editor ?w) (not (wrote ?w ?s)) (filed ?s) (not (approved ?s))
                       (or (opinion ?s) (checked ?s)) (imply (sensitive ?s) (cleared ?s))
                       (not (exists (?p - page) (and (on-page ?s ?p) (locked ?p)))))
    :effect (approved ?s))

  ; New copy has to pass every check again.
  (:action rewrite
    :parameters (?w - staffer ?s - story)
    :precondition (and (wrote ?w ?s) (filed ?s) (not (exists (?p - page) (and (on-page ?s ?p) (locked ?p)))))
    :effect (and (not (checked ?s)) (not (cleared ?s)) (not (approved ?s))
                 (forall (?p - page) (not (on-page ?s ?p)))))

  (:action place
    :parameters (?s - story ?p - page)
    :precondition (and (approved ?s) (not (locked ?p)) (forall (?q - page) (not (on-page ?s ?q)))
                       (not (and (opinion ?s) (front ?p))))
    :effect (on-page ?s ?p))

  (:action lock
    :parameters (?w - staffer ?p - page)
    :precondition (and (editor ?w) (not (locked ?p)) (exists (?s - story) (on-page ?s ?p))
                       (imply (front ?p) (forall (?q - page) (or (front ?q) (locked ?q)))))
    :effect (locked ?p)))
