(define (domain cooking)
  (:requirements :typing :adl :derived-predicates)
  (:types thing kind style - object
          room part item - thing
          door furniture - part)
  (:constants meal-1 - item
              sliced diced chopped fried roasted grilled burned - style
              kitchen cookbook knife stove oven bbq - kind)

  (:predicates
    ; Observed.
    (is-a ?t - thing ?k - kind)
    (at ?r - room)
    (exit ?from ?to - room)
    (stands ?p - part ?r - room) ; a door stands in both of its rooms
    (closed ?t - thing)
    (in ?i - item ?t - thing) ; in or on furniture, or on a room's floor
    (holding ?i - item)
    (raw ?i - item) ; it cannot be eaten uncooked
    (is ?i - item ?s - style)
    (eaten ?i - item)
    (recipe-read)
    (ingredient ?i - item)
    (calls-for ?i - item ?s - style)
    ; Kind-level, from knowledge.json.
    (openable ?p - part)
    (food ?i - item)
    (edible ?i - item)
    ; Derived.
    (here ?t - thing)
    (within-reach ?i - item)
    (blocked ?from ?to - room)
    (cut ?i - item)
    (cooked ?i - item)
    (in-the-kitchen)
    (ingredients-gathered)
    (directions-followed))

  (:derived (here ?t - thing)
    (exists (?r - room)
      (and (at ?r) (or (= ?t ?r) (exists (?p - part) (and (= ?t ?p) (stands ?p ?r)))))))
  (:derived (within-reach ?i - item)
    (exists (?t - thing) (and (in ?i ?t) (here ?t) (not (closed ?t)))))
  (:derived (blocked ?from ?to - room)
    (exists (?d - door) (and (stands ?d ?from) (stands ?d ?to) (exit ?from ?to) (closed ?d))))
  (:derived (cut ?i - item)
    (or (is ?i sliced) (is ?i diced) (is ?i chopped)))
  (:derived (cooked ?i - item)
    (or (is ?i fried) (is ?i roasted) (is ?i grilled) (is ?i burned)))
  (:derived (in-the-kitchen)
    (exists (?r - room) (and (at ?r) (is-a ?r kitchen))))
  (:derived (ingredients-gathered)
    (forall (?i - item) (imply (ingredient ?i) (holding ?i))))
  ; Each ingredient is just as the recipe says, so a wrong cut or a second cooking cannot be made good.
  (:derived (directions-followed)
    (forall (?i - item ?s - style)
      (and (imply (calls-for ?i ?s) (is ?i ?s))
           (imply (and (ingredient ?i) (is ?i ?s)) (calls-for ?i ?s)))))

  (:action go
    :parameters (?from ?to - room)
    :precondition (and (at ?from) (exit ?from ?to) (not (blocked ?from ?to)))
    :effect (and (not (at ?from)) (at ?to)))

  (:action open
    :parameters (?p - part)
    :precondition (and (here ?p) (closed ?p))
    :effect (not (closed ?p)))

  (:action close
    :parameters (?p - part)
    :precondition (and (here ?p) (openable ?p) (not (closed ?p)))
    :effect (closed ?p))

  (:action take
    :parameters (?i - item)
    :precondition (within-reach ?i)
    :effect (and (holding ?i) (forall (?t - thing) (when (in ?i ?t) (not (in ?i ?t))))))

  (:action drop
    :parameters (?i - item)
    :precondition (holding ?i)
    :effect (and (not (holding ?i)) (forall (?r - room) (when (at ?r) (in ?i ?r)))))

  (:action read
    :parameters (?i - item)
    :precondition (and (is-a ?i cookbook) (or (within-reach ?i) (holding ?i)))
    :effect (recipe-read))

  (:action slice
    :parameters (?i ?tool - item)
    :precondition (and (holding ?i) (food ?i) (not (cut ?i)) (holding ?tool) (is-a ?tool knife))
    :effect (is ?i sliced))

  (:action dice
    :parameters (?i ?tool - item)
    :precondition (and (holding ?i) (food ?i) (not (cut ?i)) (holding ?tool) (is-a ?tool knife))
    :effect (is ?i diced))

  (:action chop
    :parameters (?i ?tool - item)
    :precondition (and (holding ?i) (food ?i) (not (cut ?i)) (holding ?tool) (is-a ?tool knife))
    :effect (is ?i chopped))

  (:action cook
    :parameters (?i - item ?f - furniture)
    :precondition (and (holding ?i) (food ?i) (here ?f)
                       (or (is-a ?f stove) (is-a ?f oven) (is-a ?f bbq)))
    :effect (and (not (raw ?i))
                 (when (is-a ?f stove) (is ?i fried))
                 (when (is-a ?f oven) (is ?i roasted))
                 (when (is-a ?f bbq) (is ?i grilled))
                 (when (cooked ?i) (is ?i burned))))

  (:action prepare
    :parameters ()
    :precondition (and (in-the-kitchen) (recipe-read) (ingredients-gathered) (directions-followed))
    :effect (and (holding meal-1) (forall (?i - item) (when (ingredient ?i) (not (holding ?i))))))

  (:action eat
    :parameters (?i - item)
    :precondition (and (holding ?i) (edible ?i) (not (raw ?i)) (not (is ?i burned)))
    :effect (and (eaten ?i) (not (holding ?i)))))
