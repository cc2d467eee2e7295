; Civil court registry: the rules are those of spec.md.
(define (domain court-registry)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :quantified-preconditions
                 :conditional-effects)
  (:types claim party judge)

  (:predicates
    (fee-paid ?c - claim)
    (waiver ?c - claim)
    (issued ?c - claim)
    (permission ?c - claim)
    (stayed ?c - claim)
    (judgment ?c - claim)
    (defendant ?p - party ?c - claim)
    (served ?p - party ?c - claim)
    (defended ?p - party ?c - claim)
    (abroad ?p - party)
    (minor ?p - party)
    (wants-mediation ?p - party)
    (senior ?j - judge)
    (conflict ?j - judge ?p - party)
    (listed ?c - claim ?j - judge))

  (:action issue
    :parameters (?c - claim)
    :precondition (and (not (issued ?c)) (not (stayed ?c)) (or (fee-paid ?c) (waiver ?c)))
    :effect (issued ?c))

  (:action serve
    :parameters (?p - party ?c - claim)
    :precondition (and (issued ?c) (not (judgment ?c)) (not (stayed ?c)) (defendant ?p ?c)
                       (not (served ?p ?c)) (imply (abroad ?p) (permission ?c)))
    :effect (served ?p ?c))

  ; A wish for mediation takes effect with the defence.
  (:action defend
    :parameters (?p - party ?c - claim)
    :precondition (and (issued ?c) (not (judgment ?c)) (not (stayed ?c)) (defendant ?p ?c) (served ?p ?c)
                       (not (defended ?p ?c)))
    :effect (and (defended ?p ?c) (when (wants-mediation ?p) (stayed ?c))))

  ; The only step on a stayed claim.
  (:action lift-stay
    :parameters (?c - claim)
    :precondition (and (issued ?c) (not (judgment ?c)) (stayed ?c))
    :effect (not (stayed ?c)))

  (:action enter-default
    :parameters (?c - claim)
    :precondition (and (issued ?c) (not (judgment ?c)) (not (stayed ?c))
                       (exists (?p - party) (defendant ?p ?c))
                       (forall (?p - party)
                         (imply (defendant ?p ?c)
                                 (and (served ?p ?c) (not (defended ?p ?c)) (not (minor ?p))))))
    :effect (judgment ?c))

  ; One defence is enough, but everyone must have been served.
  (:action list
    :parameters (?c - claim ?j - judge)
    :precondition (and (issued ?c) (not (judgment ?c)) (not (stayed ?c))
                       (forall (?k - judge) (not (listed ?c ?k)))
                       (exists (?p - party) (and (defendant ?p ?c) (defended ?p ?c)))
                       (forall (?p - party)
                         (imply (defendant ?p ?c) (and (served ?p ?c) (not (conflict ?j ?p))))))
    :effect (listed ?c ?j))

  (:action hear
    :parameters (?c - claim ?j - judge)
    :precondition (and (issued ?c) (not (judgment ?c)) (not (stayed ?c)) (listed ?c ?j))
    :effect (and (judgment ?c) (not (listed ?c ?j)))))
