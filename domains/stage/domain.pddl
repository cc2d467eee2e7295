(define (domain stage)
  (:requirements :typing :negative-preconditions :conditional-effects)
  (:types lamp switch)

  (:predicates
    (wired ?s - switch ?l - lamp)
    (heavy ?l - lamp)
    (lit ?l - lamp)
    (powered)
    (spare-cable))

  (:action press
    :parameters (?s - switch)
    :precondition (powered)
    :effect (forall (?l - lamp)
              (and (when (and (wired ?s ?l) (lit ?l)) (not (lit ?l)))
                   (when (and (wired ?s ?l) (not (lit ?l))) (lit ?l)))))

  (:action cut-power
    :parameters ()
    :precondition (powered)
    :effect (and (not (powered)) (forall (?l - lamp) (when (heavy ?l) (not (lit ?l))))))

  (:action restore-power
    :parameters ()
    :precondition (not (powered))
    :effect (powered))

  (:action unplug
    :parameters (?s - switch ?l - lamp)
    :precondition (and (not (powered)) (not (spare-cable)) (wired ?s ?l) (not (lit ?l)))
    :effect (and (not (wired ?s ?l)) (spare-cable)))

  (:action plug
    :parameters (?s - switch ?l - lamp)
    :precondition (and (not (powered)) (spare-cable) (not (wired ?s ?l)))
    :effect (and (wired ?s ?l) (not (spare-cable)))))
