; Crafter's ordinary rules. An action that is not here, such as enter_stone, never works.
; Every number stays between 0 and 9. knowledge.json gives the chance of each effect that is not certain.
(define (domain crafter)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :numeric-fluents)
  (:types kind)
  (:constants
    grass sand path tree water lava stone coal iron diamond table furnace
    cow zombie skeleton plant ripe_plant health food drink energy sapling wood
    wood_pickaxe wood_sword stone_pickaxe stone_sword iron_pickaxe iron_sword - kind)
  (:predicates
    (facing ?k - kind) (near ?k - kind) (entered ?k - kind)
    (collected ?k - kind) (placed ?k - kind) (made ?k - kind) (killed ?k - kind) (eaten ?k - kind) (rested))
  (:functions (have ?k - kind))

  (:action enter_grass :parameters ()
    :precondition (facing grass)
    :effect (entered grass))

  (:action enter_sand :parameters ()
    :precondition (facing sand)
    :effect (entered sand))

  (:action enter_path :parameters ()
    :precondition (facing path)
    :effect (entered path))

  (:action enter_lava :parameters ()
    :precondition (facing lava)
    :effect (and (entered lava) (decrease (have health) 9)))

  (:action collect_grass :parameters ()
    :precondition (facing grass)
    :effect (and (collected sapling) (increase (have sapling) 1)))

  (:action collect_tree :parameters ()
    :precondition (facing tree)
    :effect (and (collected wood) (increase (have wood) 1)
                 (not (facing tree)) (facing grass)))

  (:action collect_water :parameters ()
    :precondition (facing water)
    :effect (and (collected drink) (increase (have drink) 1)))

  (:action collect_stone :parameters ()
    :precondition (and (facing stone) (>= (have wood_pickaxe) 1))
    :effect (and (collected stone) (increase (have stone) 1)
                 (not (facing stone)) (facing path)))

  (:action collect_coal :parameters ()
    :precondition (and (facing coal) (>= (have wood_pickaxe) 1))
    :effect (and (collected coal) (increase (have coal) 1)
                 (not (facing coal)) (facing path)))

  (:action collect_iron :parameters ()
    :precondition (and (facing iron) (>= (have stone_pickaxe) 1))
    :effect (and (collected iron) (increase (have iron) 1)
                 (not (facing iron)) (facing path)))

  (:action collect_diamond :parameters ()
    :precondition (and (facing diamond) (>= (have iron_pickaxe) 1))
    :effect (and (collected diamond) (increase (have diamond) 1)
                 (not (facing diamond)) (facing path)))

  (:action place_stone :parameters ()
    :precondition (and (or (facing grass) (facing sand) (facing path) (facing water) (facing lava))
                       (>= (have stone) 1))
    :effect (and (placed stone) (decrease (have stone) 1) (facing stone)
                 (not (facing grass)) (not (facing sand)) (not (facing path)) (not (facing water)) (not (facing lava))))

  (:action place_table :parameters ()
    :precondition (and (or (facing grass) (facing sand) (facing path)) (>= (have wood) 2))
    :effect (and (placed table) (decrease (have wood) 2) (facing table) (near table)
                 (not (facing grass)) (not (facing sand)) (not (facing path))))

  (:action place_furnace :parameters ()
    :precondition (and (or (facing grass) (facing sand) (facing path)) (>= (have stone) 4))
    :effect (and (placed furnace) (decrease (have stone) 4) (facing furnace) (near furnace)
                 (not (facing grass)) (not (facing sand)) (not (facing path))))

  (:action place_plant :parameters ()
    :precondition (and (facing grass) (>= (have sapling) 1))
    :effect (and (placed plant) (decrease (have sapling) 1) (facing plant)
                 (not (facing grass))))

  (:action make_wood_pickaxe :parameters ()
    :precondition (and (near table) (>= (have wood) 1))
    :effect (and (made wood_pickaxe) (increase (have wood_pickaxe) 1)
                 (decrease (have wood) 1)))

  (:action make_wood_sword :parameters ()
    :precondition (and (near table) (>= (have wood) 1))
    :effect (and (made wood_sword) (increase (have wood_sword) 1)
                 (decrease (have wood) 1)))

  (:action make_stone_pickaxe :parameters ()
    :precondition (and (near table) (>= (have wood) 1) (>= (have stone) 1))
    :effect (and (made stone_pickaxe) (increase (have stone_pickaxe) 1)
                 (decrease (have wood) 1) (decrease (have stone) 1)))

  (:action make_stone_sword :parameters ()
    :precondition (and (near table) (>= (have wood) 1) (>= (have stone) 1))
    :effect (and (made stone_sword) (increase (have stone_sword) 1)
                 (decrease (have wood) 1) (decrease (have stone) 1)))

  (:action make_iron_pickaxe :parameters ()
    :precondition (and (near table) (near furnace) (>= (have wood) 1) (>= (have coal) 1) (>= (have iron) 1))
    :effect (and (made iron_pickaxe) (increase (have iron_pickaxe) 1)
                 (decrease (have wood) 1) (decrease (have coal) 1) (decrease (have iron) 1)))

  (:action make_iron_sword :parameters ()
    :precondition (and (near table) (near furnace) (>= (have wood) 1) (>= (have coal) 1) (>= (have iron) 1))
    :effect (and (made iron_sword) (increase (have iron_sword) 1)
                 (decrease (have wood) 1) (decrease (have coal) 1) (decrease (have iron) 1)))

  (:action kill_cow :parameters ()
    :precondition (facing cow)
    :effect (and (killed cow) (not (facing cow)) (increase (have food) 6)))

  (:action kill_zombie :parameters ()
    :precondition (facing zombie)
    :effect (and (killed zombie) (not (facing zombie))))

  (:action kill_skeleton :parameters ()
    :precondition (facing skeleton)
    :effect (and (killed skeleton) (not (facing skeleton))))

  (:action await_plant :parameters ()
    :precondition (facing plant)
    :effect (and (not (facing plant)) (facing ripe_plant)))

  (:action eat_plant :parameters ()
    :precondition (facing ripe_plant)
    :effect (and (eaten plant) (increase (have food) 4) (not (facing ripe_plant)) (facing plant)))

  (:action sleep :parameters ()
    :precondition (< (have energy) 9)
    :effect (and (rested) (increase (have energy) 9)))

  ; These befall the player: a step spent next to a creature, and a hit by its arrow.
  (:action touch_zombie :parameters ()
    :precondition (and)
    :effect (decrease (have health) 2))

  (:action shot_by_skeleton :parameters ()
    :precondition (and)
    :effect (decrease (have health) 2))
)
