; Hotel housekeeping: the rules are those of spec.md.
(define (domain hotel)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :equality
                 :quantified-preconditions :conditional-effects)
  (:types room floor staffer guest)

  (:predicates
    (on-floor ?r - room ?f - floor)
    (has-key ?s - staffer ?f - floor)
    (supervisor ?s - staffer)
    (suite ?r - room)
    (pet-room ?r - room)
    (do-not-disturb ?r - room)
    (dirty ?r - room)
    (made ?r - room)
    (inspected ?r - room)
    (cleaned-by ?r - room ?s - staffer)
    (occupies ?g - guest ?r - room)
    (dog ?g - guest)
    (guide-dog ?g - guest)
    (allergy ?g - guest))

  (:action check-out
    :parameters (?g - guest ?r - room)
    :precondition (occupies ?g ?r)
    :effect (and (not (occupies ?g ?r)) (dirty ?r) (not (inspected ?r)) (not (do-not-disturb ?r))))

  ; A master key opens every floor, but does not override the sign.
  (:action strip
    :parameters (?s - staffer ?r - room ?f - floor)
    :precondition (and (on-floor ?r ?f) (or (supervisor ?s) (has-key ?s ?f)) (not (do-not-disturb ?r))
                       (dirty ?r) (made ?r))
    :effect (not (made ?r)))

  ; Only the latest cleaner is on record.
  (:action clean
    :parameters (?s - staffer ?r - room ?f - floor)
    :precondition (and (on-floor ?r ?f) (or (supervisor ?s) (has-key ?s ?f)) (not (do-not-disturb ?r))
                       (dirty ?r) (not (made ?r)))
    :effect (and (not (dirty ?r)) (cleaned-by ?r ?s)
                 (forall (?o - staffer) (when (not (= ?o ?s)) (not (cleaned-by ?r ?o))))))

  (:action make-up
    :parameters (?s - staffer ?r - room ?f - floor)
    :precondition (and (on-floor ?r ?f) (or (supervisor ?s) (has-key ?s ?f)) (not (do-not-disturb ?r))
                       (not (dirty ?r)) (not (made ?r)))
    :effect (made ?r))

  ; A suite needs a second pair of eyes.
  (:action inspect
    :parameters (?s - staffer ?r - room ?f - floor)
    :precondition (and (supervisor ?s) (on-floor ?r ?f) (not (do-not-disturb ?r)) (not (dirty ?r)) (made ?r)
                       (not (inspected ?r)) (forall (?g - guest) (not (occupies ?g ?r)))
                       (not (and (suite ?r) (cleaned-by ?r ?s))))
    :effect (inspected ?r))

  (:action check-in
    :parameters (?g - guest ?r - room)
    :precondition (and (inspected ?r) (forall (?o - guest) (not (occupies ?o ?r)))
                       (forall (?q - room) (not (occupies ?g ?q)))
                       (imply (and (dog ?g) (not (guide-dog ?g))) (pet-room ?r))
                       (imply (allergy ?g) (not (pet-room ?r))))
    :effect (occupies ?g ?r)))
