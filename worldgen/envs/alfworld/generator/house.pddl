; The rules of the generated games. The player stands on a spot, and reaches all the receptacles there.
(define (domain house)
  (:requirements :adl :typing)
  (:types spot receptacle item kind)
  (:constants MicrowaveType FridgeType SinkBasinType - kind)

  (:predicates
    (isA ?thing - object ?k - kind)
    (suits ?container - kind ?content - kind)
    (reachedFrom ?r - receptacle ?s - spot)
    (hasDoor ?r - receptacle)
    (portable ?o - item)
    (heatable ?o - item)
    (coolable ?o - item)
    (cleanable ?o - item)
    (switchable ?o - item)
    (helpOffered)

    (standingOn ?s - spot)
    (opened ?r - receptacle)
    (inside ?o - item ?r - receptacle)
    (carried ?o - item)
    (handsFull)
    (isHot ?o - item)
    (isCool ?o - item)
    (isClean ?o - item)
    (lit ?o - item)
    ; An action with no effect is never offered, so those that only show something set this.
    (informed))

  (:action Walk
    :parameters (?from ?to - spot ?r - receptacle)
    :precondition (and (standingOn ?from) (reachedFrom ?r ?to) (not (= ?from ?to)))
    :effect (and (not (standingOn ?from)) (standingOn ?to)))

  (:action Open
    :parameters (?r - receptacle ?s - spot)
    :precondition (and (standingOn ?s) (reachedFrom ?r ?s) (hasDoor ?r) (not (opened ?r)))
    :effect (opened ?r))

  (:action Close
    :parameters (?r - receptacle ?s - spot)
    :precondition (and (standingOn ?s) (reachedFrom ?r ?s) (opened ?r))
    :effect (not (opened ?r)))

  (:action Take
    :parameters (?o - item ?r - receptacle ?s - spot)
    :precondition (and (standingOn ?s) (reachedFrom ?r ?s) (imply (hasDoor ?r) (opened ?r))
                       (inside ?o ?r) (portable ?o) (not (handsFull)))
    :effect (and (not (inside ?o ?r)) (carried ?o) (handsFull)))

  (:action Put
    :parameters (?o - item ?r - receptacle ?s - spot ?container ?content - kind)
    :precondition (and (standingOn ?s) (reachedFrom ?r ?s) (imply (hasDoor ?r) (opened ?r))
                       (carried ?o) (isA ?r ?container) (isA ?o ?content) (suits ?container ?content))
    :effect (and (inside ?o ?r) (not (carried ?o)) (not (handsFull))))

  (:action HeatObject
    :parameters (?o - item ?r - receptacle ?s - spot)
    :precondition (and (standingOn ?s) (reachedFrom ?r ?s) (carried ?o) (heatable ?o) (isA ?r MicrowaveType))
    :effect (and (isHot ?o) (not (isCool ?o))))

  (:action CoolObject
    :parameters (?o - item ?r - receptacle ?s - spot)
    :precondition (and (standingOn ?s) (reachedFrom ?r ?s) (carried ?o) (coolable ?o) (isA ?r FridgeType))
    :effect (and (isCool ?o) (not (isHot ?o))))

  (:action CleanObject
    :parameters (?o - item ?r - receptacle ?s - spot)
    :precondition (and (standingOn ?s) (reachedFrom ?r ?s) (carried ?o) (cleanable ?o) (isA ?r SinkBasinType))
    :effect (isClean ?o))

  (:action SwitchOn
    :parameters (?o - item ?r - receptacle ?s - spot)
    :precondition (and (standingOn ?s) (reachedFrom ?r ?s) (inside ?o ?r) (switchable ?o))
    :effect (lit ?o))

  (:action InspectReceptacle
    :parameters (?r - receptacle ?s - spot)
    :precondition (and (standingOn ?s) (reachedFrom ?r ?s))
    :effect (informed))

  (:action InspectItem :parameters (?o - item) :precondition (carried ?o) :effect (informed))
  (:action Look :parameters () :precondition (and) :effect (informed))
  (:action Inventory :parameters () :precondition (and) :effect (informed))
  (:action Help :parameters () :precondition (helpOffered) :effect (informed)))
