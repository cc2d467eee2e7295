(define (domain rollout)
  (:requirements :adl)
  (:types service version)

  (:predicates
    (calls ?caller - service ?callee - service)
    (successor ?old - version ?new - version)
    (stateful ?s - service)
    (installed ?s - service ?v - version)
    (running ?s - service)
    (backed-up ?s - service))

  (:action start
    :parameters (?s - service)
    :precondition (and (not (running ?s))
                       (forall (?callee - service) (imply (calls ?s ?callee) (running ?callee))))
    :effect (and (running ?s) (not (backed-up ?s))))

  (:action stop
    :parameters (?s - service)
    :precondition (and (running ?s)
                       (not (exists (?caller - service) (and (calls ?caller ?s) (running ?caller)))))
    :effect (not (running ?s)))

  (:action back-up
    :parameters (?s - service)
    :precondition (and (stateful ?s) (not (running ?s)) (not (backed-up ?s)))
    :effect (backed-up ?s))

  (:action upgrade
    :parameters (?s - service ?old - version ?new - version)
    :precondition (and (not (running ?s)) (installed ?s ?old) (successor ?old ?new)
                       (imply (stateful ?s) (backed-up ?s)))
    :effect (and (not (installed ?s ?old)) (installed ?s ?new) (not (backed-up ?s)))))
