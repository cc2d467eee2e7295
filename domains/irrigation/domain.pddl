(define (domain irrigation)
  (:requirements :adl :derived-predicates)
  (:types junction field)

  (:predicates
    (spring ?j - junction)
    (channel ?from - junction ?to - junction)
    (outlet ?j - junction ?f - field)
    (raised ?from - junction ?to - junction)
    (silted ?from - junction ?to - junction)
    (wet ?j - junction)
    (sown ?f - field)
    (grown ?f - field)
    (harvested ?f - field))

  (:derived (wet ?j - junction)
    (or (spring ?j) (exists (?above - junction) (and (raised ?above ?j) (wet ?above)))))

  (:action raise
    :parameters (?from - junction ?to - junction)
    :precondition (and (channel ?from ?to) (not (raised ?from ?to)) (not (silted ?from ?to)))
    :effect (raised ?from ?to))

  (:action lower
    :parameters (?from - junction ?to - junction)
    :precondition (raised ?from ?to)
    :effect (not (raised ?from ?to)))

  (:action dredge
    :parameters (?from - junction ?to - junction)
    :precondition (and (silted ?from ?to) (not (wet ?from)))
    :effect (not (silted ?from ?to)))

  (:action sow
    :parameters (?f - field)
    :precondition (and (not (sown ?f)) (not (harvested ?f)))
    :effect (sown ?f))

  (:action water
    :parameters (?f - field ?j - junction)
    :precondition (and (sown ?f) (not (grown ?f)) (outlet ?j ?f) (wet ?j))
    :effect (grown ?f))

  (:action harvest
    :parameters (?f - field)
    :precondition (and (grown ?f) (forall (?j - junction) (imply (outlet ?j ?f) (not (wet ?j)))))
    :effect (and (harvested ?f) (not (sown ?f)) (not (grown ?f)))))
