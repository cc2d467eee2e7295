(define (domain household)
  (:requirements :typing :negative-preconditions :conditional-effects)
  (:types thing kind - object
          receptacle item - thing)
  (:constants microwave fridge sinkbasin - kind)

  (:predicates
    ; Observed.
    (is-a ?t - thing ?k - kind)
    (at ?r - receptacle)
    (closed ?r - receptacle)
    (in ?i - item ?r - receptacle)
    (holding ?i - item)
    (hand-empty)
    (is-hot ?i - item)
    (is-cool ?i - item)
    (is-clean ?i - item)
    (is-on ?i - item)
    ; Kind-level, from knowledge.json.
    (openable ?r - receptacle)
    (portable ?i - item)
    (heatable ?i - item)
    (coolable ?i - item)
    (washable ?i - item)
    (switchable ?i - item)
    (can-hold ?r - receptacle ?i - item))

  (:action go-to
    :parameters (?r - receptacle)
    :precondition (not (at ?r))
    :effect (and (forall (?other - receptacle) (when (at ?other) (not (at ?other))))
                 (at ?r)))

  (:action open
    :parameters (?r - receptacle)
    :precondition (and (at ?r) (openable ?r) (closed ?r))
    :effect (not (closed ?r)))

  (:action close
    :parameters (?r - receptacle)
    :precondition (and (at ?r) (openable ?r) (not (closed ?r)))
    :effect (closed ?r))

  (:action take
    :parameters (?i - item ?r - receptacle)
    :precondition (and (at ?r) (in ?i ?r) (not (closed ?r)) (portable ?i) (hand-empty))
    :effect (and (not (in ?i ?r)) (not (hand-empty)) (holding ?i)))

  (:action put
    :parameters (?i - item ?r - receptacle)
    :precondition (and (at ?r) (holding ?i) (not (closed ?r)) (can-hold ?r ?i))
    :effect (and (in ?i ?r) (hand-empty) (not (holding ?i))))

  (:action heat
    :parameters (?i - item ?r - receptacle)
    :precondition (and (at ?r) (holding ?i) (is-a ?r microwave) (heatable ?i) (not (closed ?r)))
    :effect (and (is-hot ?i) (not (is-cool ?i))))

  (:action cool
    :parameters (?i - item ?r - receptacle)
    :precondition (and (at ?r) (holding ?i) (is-a ?r fridge) (coolable ?i))
    :effect (and (is-cool ?i) (not (is-hot ?i))))

  (:action clean
    :parameters (?i - item ?r - receptacle)
    :precondition (and (at ?r) (holding ?i) (is-a ?r sinkbasin) (washable ?i))
    :effect (is-clean ?i))

  (:action use
    :parameters (?i - item ?r - receptacle)
    :precondition (and (at ?r) (in ?i ?r) (switchable ?i))
    :effect (is-on ?i)))
