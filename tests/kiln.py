"""A small game with numbers. Pots are fired in a kiln, which takes heat, and heat takes wood."""

import random
import re

from worldgen import Aim, Feedback, Scene, Task, Vocabulary
from worldgen_planner import Atom, parse_domain
from worldgen_planner.model import all_of

NAMES = """(define (domain kiln) (:requirements :typing :numeric-fluents) (:types pot)
  (:predicates (fired ?p - pot))
  (:functions (wood) (heat) (size ?p - pot))
  (:action chop :parameters ()) (:action stoke :parameters ()) (:action fire :parameters (?p - pot)))"""

WORLD = """(define (domain kiln) (:requirements :typing :negative-preconditions :numeric-fluents) (:types pot)
  (:predicates (fired ?p - pot))
  (:functions (wood) (heat) (size ?p - pot))
  (:action chop :parameters () :effect (increase (wood) 3))
  (:action stoke :parameters ()
    :precondition (>= (wood) 2) ; two logs at a time
    :effect (and (decrease (wood) 2) (increase (heat) 12.5)))
  (:action fire :parameters (?p - pot)
    :precondition (and (not (fired ?p)) (>= (HEAT) 50)) ; in percent
    :effect (and (fired ?p) (decrease (heat) (* 4 (size ?p))))))"""


class Game:
    def __init__(self, seed):
        chance = random.Random(seed)
        self.sizes = {pot: chance.randint(1, 9) for pot in ("jug", "bowl", "vase")}
        self.wood, self.heat, self.fired = chance.randint(0, 4), chance.randint(0, 30), set()

    def reset(self):
        return self.report(" ".join(f"The {pot} has size {size}." for pot, size in self.sizes.items()))

    def step(self, command):
        match command.split():
            case ["chop"]:
                self.wood += 3
            case ["stoke"] if self.wood >= 2:
                self.wood, self.heat = self.wood - 2, self.heat + 12.5
            case ["fire", pot] if pot in self.sizes.keys() - self.fired and self.heat >= 50:
                self.heat -= 4 * self.sizes[pot]
                self.fired.add(pot)
            case _:
                return self.report("You cannot.")
        return self.report("Done.")

    def report(self, news):
        won = len(self.fired) == len(self.sizes)
        text = f"{news} Wood: {self.wood}, heat: {self.heat}. Fired: {' '.join(sorted(self.fired))}"
        return Feedback(text, reward=won, done=won, won=won)


class Adapter:
    vocabulary = Vocabulary(parse_domain(NAMES).value)
    instructions = "Fire all the pots. Commands: chop, stoke, fire POT."

    def observe(self, text, command):
        if command is None:
            self.sizes = {pot: int(size) for pot, size in re.findall(r"The (\w+) has size (\d+)", text)}
        wood, heat, fired = re.search(r"Wood: (.*), heat: (.*)\. Fired: (.*)", text).groups()
        values = {Atom("size", (pot,)): size for pot, size in self.sizes.items()}
        return Scene(
            objects=dict.fromkeys(self.sizes, ("pot",)),
            facts={Atom("fired", (pot,)) for pot in fired.split()},
            aims=[Aim(all_of(*(Atom("fired", (pot,)) for pot in self.sizes)))],
            values={**values, Atom("wood"): int(wood), Atom("heat"): float(heat)},
            outcome="refused" if text.startswith("You cannot") else "done",
        )

    def command_for(self, step):
        return " ".join([step.name, *step.args])

    def step_for(self, command):
        return Atom(command.split()[0], tuple(command.split()[1:])) if self.commands_in(command) else None

    def commands_in(self, text):
        return re.findall(r"\b(?:chop|stoke|fire \w+)\b", text)


class Kiln:
    max_steps = 60
    quiet_episodes = 3

    def tasks(self, split):
        return [
            Task(f"kiln-{seed}", data=seed) for seed in (range(12) if split == "train" else range(100, 104))
        ]

    def open(self, task):
        return Game(task.data)

    def adapter(self):
        return Adapter()
