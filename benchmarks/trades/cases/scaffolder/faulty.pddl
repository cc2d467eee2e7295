(define (domain scaffolder)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :quantified-preconditions)
  (:types worker scaffold lift)

  (:predicates
    (carded ?w - worker)
    (inspector ?w - worker)
    (part-of ?l - lift ?s - scaffold)
    (rests-on ?upper - lift ?lower - lift)
    (base ?l - lift)
    (up ?l - lift)
    (tied ?l - lift)
    (on-pavement ?s - scaffold)
    (licensed ?s - scaffold)
    (tagged ?s - scaffold)
    (handed-over ?s - scaffold)
    (high-wind))

  (:action erect
    :parameters (?w - worker ?l - lift ?s - scaffold)
    :precondition (and (carded ?w) (part-of ?l ?s) (not (high-wind)) (not (handed-over ?s)) (not (up ?l))
                       (imply (on-pavement ?s) (licensed ?s))
                       (forall (?k - lift) (imply (rests-on ?l ?k) (and (up ?k) (or (base ?k) (tied ?k))))))
    :effect (and (up ?l) (not (tagged ?s))))

  (:action tie
    :parameters (?w - worker ?l - lift ?s - scaffold)
    :precondition (and (carded ?w) (part-of ?l ?s) (not (handed-over ?s)) (up ?l) (not (tied ?l)))
    :effect (and (tied ?l) (not (tagged ?s))))

  (:action strike
    :parameters (?w - worker ?l - lift ?s - scaffold)
    :precondition (and (carded ?w) (part-of ?l ?s) (not (high-wind)) (not (handed-over ?s)) (up ?l)
                       (forall (?k - lift) (imply (rests-on ?l ?k) (not (up ?k)))))
    :effect (and (not (up ?l)) (not (tied ?l)) (not (tagged ?s))))

  (:action inspect
    :parameters (?w - worker ?s - scaffold)
    :precondition (and (inspector ?w) (not (tagged ?s)) (exists (?l - lift) (and (part-of ?l ?s) (up ?l)))
                       (forall (?l - lift) (imply (and (part-of ?l ?s) (up ?l)) (or (base ?l) (tied ?l)))))
    :effect (tagged ?s))

  (:action hand-over
    :parameters (?s - scaffold)
    :precondition (and (tagged ?s) (not (handed-over ?s)))
    :effect (handed-over ?s))

  (:action take-back
    :parameters (?s - scaffold)
    :precondition (handed-over ?s)
    :effect (not (handed-over ?s))))
