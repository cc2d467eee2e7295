(define (domain household)
  (:requirements :strips :typing :negative-preconditions :conditional-effects)
  (:types
    thing kind - object
    receptacle item - thing)
  (:constants microwave fridge sinkbasin - kind)
  (:predicates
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
    (openable ?r - receptacle)
    (portable ?i - item)
    (heatable ?i - item)
    (coolable ?i - item)
    (washable ?i - item)
    (switchable ?i - item)
    (can-hold ?r - receptacle ?i - item))

  (:action go-to
    :parameters (?r - receptacle)
    :precondition (and (not (at ?r)))
    :effect (and
      (at ?r)
      (forall (?o - receptacle) (when (at ?o) (not (at ?o))))))

  (:action open
    :parameters (?r - receptacle)
    :precondition (and (at ?r) (openable ?r) (closed ?r))
    :effect (and (not (closed ?r))))

  (:action close
    :parameters (?r - receptacle)
    :precondition (and (at ?r) (openable ?r) (not (closed ?r)))
    :effect (and (closed ?r)))

  (:action take
    :parameters (?i - item ?r - receptacle)
    :precondition (and (at ?r) (in ?i ?r) (portable ?i) (hand-empty) (not (closed ?r)))
    :effect (and (holding ?i) (not (in ?i ?r)) (not (hand-empty))))

  (:action put
    :parameters (?i - item ?r - receptacle)
    :precondition (and (at ?r) (holding ?i) (can-hold ?r ?i) (not (closed ?r)))
    :effect (and (in ?i ?r) (hand-empty) (not (holding ?i))))

  (:action heat
    :parameters (?i - item ?r - receptacle)
    :precondition (and (at ?r) (is-a ?r microwave) (holding ?i) (heatable ?i))
    :effect (and (is-hot ?i) (not (is-cool ?i))))

  (:action cool
    :parameters (?i - item ?r - receptacle)
    :precondition (and (at ?r) (is-a ?r fridge) (holding ?i) (coolable ?i))
    :effect (and (is-cool ?i) (not (is-hot ?i))))

  (:action clean
    :parameters (?i - item ?r - receptacle)
    :precondition (and (at ?r) (is-a ?r sinkbasin) (holding ?i) (washable ?i))
    :effect (and (is-clean ?i)))

  (:action use
    :parameters (?i - item ?r - receptacle)
    :precondition (and (at ?r) (in ?i ?r) (switchable ?i))
    :effect (and (is-on ?i))))
