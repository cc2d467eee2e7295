(define (domain lending)
  (:requirements :adl)
  (:types member book)

  (:predicates
    (shelved ?b - book)
    (reference ?b - book)
    (lent ?b - book ?m - member)
    (overdue ?b - book)
    (reserved ?b - book ?m - member)
    (fined ?m - member))

  (:action borrow
    :parameters (?m - member ?b - book)
    :precondition (and (shelved ?b) (not (reference ?b)) (not (fined ?m))
                       (forall (?other - member) (imply (reserved ?b ?other) (= ?other ?m))))
    :effect (and (not (shelved ?b)) (lent ?b ?m) (not (reserved ?b ?m))))

  (:action give-back
    :parameters (?m - member ?b - book)
    :precondition (lent ?b ?m)
    :effect (and (not (lent ?b ?m)) (shelved ?b) (not (overdue ?b)) (when (overdue ?b) (fined ?m))))

  (:action reserve
    :parameters (?m - member ?b - book)
    :precondition (and (not (shelved ?b)) (not (lent ?b ?m))
                       (not (exists (?anyone - member) (reserved ?b ?anyone))))
    :effect (reserved ?b ?m))

  (:action renew
    :parameters (?m - member ?b - book)
    :precondition (and (lent ?b ?m) (overdue ?b) (not (exists (?anyone - member) (reserved ?b ?anyone))))
    :effect (not (overdue ?b)))

  (:action pay
    :parameters (?m - member)
    :precondition (fined ?m)
    :effect (not (fined ?m)))

  (:action end-month
    :parameters ()
    :precondition (and)
    :effect (and (forall (?b - book) (when (not (shelved ?b)) (overdue ?b)))
                 (forall (?b - book ?m - member) (when (shelved ?b) (not (reserved ?b ?m)))))))
