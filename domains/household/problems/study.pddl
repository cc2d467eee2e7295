(define (problem study)
  (:domain household)
  (:objects desk-1 drawer-1 - receptacle
            book-1 pen-1 desklamp-1 - item)
  (:init (hand-empty) (openable drawer-1) (closed drawer-1) (in book-1 drawer-1) (in pen-1 desk-1)
         (in desklamp-1 desk-1) (portable book-1) (portable pen-1) (switchable desklamp-1)
         (can-hold desk-1 book-1) (can-hold desk-1 pen-1) (can-hold drawer-1 pen-1))
  (:goal (and (holding book-1) (at desk-1) (is-on desklamp-1) (in pen-1 drawer-1))))
