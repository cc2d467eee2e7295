(define (domain airlock)
  (:requirements :adl)
  (:types astronaut suit zone hatch panel)
  (:constants cabin lock space - zone
              inner outer - hatch)

  (:predicates
    (in ?a - astronaut ?z - zone)
    (joins ?h - hatch ?from - zone ?to - zone)
    (open ?h - hatch)
    (pressurised)
    (racked ?s - suit)
    (wearing ?a - astronaut ?s - suit)
    (broken ?p - panel))

  (:action don
    :parameters (?a - astronaut ?s - suit)
    :precondition (and (in ?a cabin) (racked ?s) (not (exists (?worn - suit) (wearing ?a ?worn))))
    :effect (and (wearing ?a ?s) (not (racked ?s))))

  (:action doff
    :parameters (?a - astronaut ?s - suit)
    :precondition (and (in ?a cabin) (wearing ?a ?s))
    :effect (and (racked ?s) (not (wearing ?a ?s))))

  (:action pass
    :parameters (?a - astronaut ?h - hatch ?from - zone ?to - zone)
    :precondition (and (in ?a ?from) (joins ?h ?from ?to) (open ?h))
    :effect (and (not (in ?a ?from)) (in ?a ?to)))

  (:action open-hatch
    :parameters (?h - hatch)
    :precondition (and (not (open ?h))
                       (imply (= ?h inner) (pressurised))
                       (imply (= ?h outer) (not (pressurised))))
    :effect (open ?h))

  (:action shut-hatch
    :parameters (?h - hatch)
    :precondition (open ?h)
    :effect (not (open ?h)))

  (:action vent
    :parameters ()
    :precondition (and (pressurised) (not (open inner))
                       (forall (?a - astronaut) (imply (in ?a lock) (exists (?s - suit) (wearing ?a ?s)))))
    :effect (not (pressurised)))

  (:action fill
    :parameters ()
    :precondition (and (not (pressurised)) (not (open outer)))
    :effect (pressurised))

  (:action repair
    :parameters (?a - astronaut ?p - panel)
    :precondition (and (in ?a space) (broken ?p))
    :effect (not (broken ?p))))
