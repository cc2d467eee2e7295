(define (domain apiary)
  (:requirements :typing :negative-preconditions :equality :quantified-preconditions :conditional-effects)
  (:types hive yard)

  (:predicates
    (keeper-at ?y - yard)
    (stands-in ?h - hive ?y - yard)
    (raining ?y - yard)
    (forage ?y - yard)
    (smoked ?h - hive)
    (inspected ?h - hive)
    (queen ?h - hive)
    (mites ?h - hive)
    (flagged ?h - hive)
    (treated ?h - hive)
    (supered ?h - hive)
    (honey ?h - hive)
    (harvested ?h - hive))

  (:action go
    :parameters (?from - yard ?to - yard)
    :precondition (and (keeper-at ?from) (not (= ?from ?to)))
    :effect (and (not (keeper-at ?from)) (keeper-at ?to)
                 (forall (?h - hive) (when (stands-in ?h ?from) (not (smoked ?h))))))

  (:action smoke
    :parameters (?h - hive ?y - yard)
    :precondition (and (keeper-at ?y) (stands-in ?h ?y) (not (smoked ?h)))
    :effect (smoked ?h))

  (:action inspect
    :parameters (?h - hive ?y - yard)
    :precondition (and (keeper-at ?y) (stands-in ?h ?y) (smoked ?h) (not (raining ?y)))
    :effect (and (not (smoked ?h)) (inspected ?h) (when (mites ?h) (flagged ?h))))

  (:action add-super
    :parameters (?h - hive ?y - yard)
    :precondition (and (keeper-at ?y) (stands-in ?h ?y) (smoked ?h) (not (raining ?y)) (inspected ?h)
                       (queen ?h) (not (supered ?h)) (not (flagged ?h)))
    :effect (and (not (smoked ?h)) (supered ?h) (when (forage ?y) (honey ?h))))

  (:action harvest
    :parameters (?h - hive ?y - yard)
    :precondition (and (keeper-at ?y) (stands-in ?h ?y) (smoked ?h) (not (raining ?y)) (supered ?h)
                       (honey ?h) (not (treated ?h)))
    :effect (and (not (smoked ?h)) (not (supered ?h)) (not (honey ?h)) (harvested ?h)))

  (:action treat
    :parameters (?h - hive ?y - yard)
    :precondition (and (keeper-at ?y) (stands-in ?h ?y) (smoked ?h) (not (raining ?y)) (flagged ?h)
                       (not (supered ?h)))
    :effect (and (not (smoked ?h)) (not (mites ?h)) (not (flagged ?h)) (treated ?h) (not (inspected ?h)))))
