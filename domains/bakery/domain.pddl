(define (domain bakery)
  (:requirements :typing :negative-preconditions :existential-preconditions :conditional-effects)
  (:types loaf tray oven)

  (:predicates
    (mixed ?l - loaf)
    (kneaded ?l - loaf)
    (risen ?l - loaf)
    (baked ?l - loaf)
    (spoiled ?l - loaf)
    (on ?l - loaf ?t - tray)
    (on-bench ?t - tray)
    (inside ?t - tray ?o - oven)
    (vacant ?o - oven)
    (hot ?o - oven))

  (:action knead
    :parameters (?l - loaf ?t - tray)
    :precondition (and (mixed ?l) (on-bench ?t))
    :effect (and (not (mixed ?l)) (kneaded ?l) (on ?l ?t)))

  (:action prove
    :parameters (?t - tray)
    :precondition (and (on-bench ?t) (exists (?l - loaf) (and (on ?l ?t) (kneaded ?l))))
    :effect (forall (?l - loaf) (when (and (on ?l ?t) (kneaded ?l)) (and (not (kneaded ?l)) (risen ?l)))))

  (:action preheat
    :parameters (?o - oven)
    :precondition (and (vacant ?o) (not (hot ?o)))
    :effect (hot ?o))

  (:action load
    :parameters (?t - tray ?o - oven)
    :precondition (and (on-bench ?t) (vacant ?o))
    :effect (and (not (on-bench ?t)) (not (vacant ?o)) (inside ?t ?o)))

  (:action bake
    :parameters (?t - tray ?o - oven)
    :precondition (and (inside ?t ?o) (hot ?o))
    :effect (and (not (hot ?o))
                 (forall (?l - loaf)
                   (and (when (and (on ?l ?t) (risen ?l)) (and (not (risen ?l)) (baked ?l)))
                        (when (and (on ?l ?t) (kneaded ?l)) (and (not (kneaded ?l)) (spoiled ?l)))
                        (when (and (on ?l ?t) (baked ?l)) (and (not (baked ?l)) (spoiled ?l)))))))

  (:action unload
    :parameters (?t - tray ?o - oven)
    :precondition (inside ?t ?o)
    :effect (and (not (inside ?t ?o)) (on-bench ?t) (vacant ?o)))

  (:action lift
    :parameters (?l - loaf ?t - tray)
    :precondition (and (on ?l ?t) (baked ?l) (on-bench ?t))
    :effect (not (on ?l ?t))))
