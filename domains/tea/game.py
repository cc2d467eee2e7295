import random
from functools import partial

BOILING = 100


class Thing:
    def __init__(self, name, portable=True):
        self.name, self.portable = name, portable

    def describe(self):
        return f"the {self.name}"


class Water(Thing):
    def __init__(self):
        super().__init__("water", portable=False)
        self.temperature = 20

    def describe(self):
        return f"water at {self.temperature} degrees"


class Container(Thing):
    def __init__(self, name, *contents, portable=True, is_open=True):
        super().__init__(name, portable)
        self.contents, self.is_open = list(contents), is_open

    def describe(self):
        inside = ", ".join(thing.describe() for thing in self.contents) or "empty"
        return f"the {self.name} ({inside if self.is_open else 'closed'})"

    def within_reach(self):
        """Each thing that can be seen in it, with the container that holds that thing."""
        for thing in self.contents if self.is_open else ():
            yield thing, self
            if isinstance(thing, Container):
                yield from thing.within_reach()


class Kettle(Container):
    def __init__(self, degrees_per_tick):
        super().__init__("kettle", portable=False)
        self.degrees_per_tick, self.is_on = degrees_per_tick, False

    def tick(self):
        for water in self.contents if self.is_on else ():
            water.temperature = min(BOILING, water.temperature + self.degrees_per_tick)


class TextGame:
    def __init__(self, randomSeed):
        self.kettle = Kettle(random.Random(randomSeed).choice([10, 16, 20]))
        self.cup, self.tea_bag, self.biscuit = Container("cup"), Thing("tea bag"), Thing("biscuit")
        self.cupboard = Container("cupboard", self.tea_bag, self.biscuit, portable=False, is_open=False)
        self.hands = Container("inventory")
        tap = Thing("tap", portable=False)
        self.kitchen = Container("kitchen", self.kettle, tap, self.cup, self.cupboard)
        self.score = self.numSteps = 0
        self.gameOver = self.gameWon = False
        self.observationStr = self._look()

    def getTaskDescription(self):
        return "Brew a cup of tea."

    def generatePossibleActions(self):
        actions = {
            "look": self._look,
            "inventory": lambda: f"You check {self.hands.describe()}.",
            "wait": lambda: "Time passes.",
            "open cupboard": partial(self._swing, True),
            "close cupboard": partial(self._swing, False),
            "turn on kettle": partial(self._switch, True),
            "turn off kettle": partial(self._switch, False),
            "fill kettle at tap": self._fill,
            "pour kettle into cup": self._pour,
        }
        for thing, holder in (*self.kitchen.within_reach(), *self.hands.within_reach()):
            actions[f"examine {thing.name}"] = partial("You see {}.".format, thing.describe())
            if thing is self.biscuit:
                actions["eat biscuit"] = partial(self._eat, holder)
            if thing.portable and holder is not self.hands:
                actions[f"take {thing.name}"] = partial(self._move, thing, holder, self.hands)
        for thing in self.hands.contents:
            for place in (self.kitchen, self.cup, self.cupboard):
                if place.is_open and place is not thing and self._can_reach(place):
                    actions[f"put {thing.name} in {place.name}"] = partial(
                        self._move, thing, self.hands, place
                    )
        return actions

    def step(self, actionStr):
        before = self.score
        action = None if self.gameOver else self.generatePossibleActions().get(actionStr)
        self.observationStr = action() if action else "You cannot do that."
        if action:
            self.numSteps += 1
            self.kettle.tick()
            self.calculateScore()
        return self.observationStr, self.score, self.score - before, self.gameOver, self.gameWon

    def calculateScore(self):
        water = next((thing for thing in self.cup.contents if isinstance(thing, Water)), None)
        if water and self.tea_bag in self.cup.contents:
            self.gameOver, self.gameWon = True, water.temperature == BOILING
        self.score = int(self.gameWon)

    def _can_reach(self, place):
        return place is not self.cup or self.cupboard.is_open or self.cup not in self.cupboard.contents

    def _look(self):
        return (
            f"You are in a kitchen. You see {', '.join(thing.describe() for thing in self.kitchen.contents)}."
        )

    def _swing(self, is_open):
        self.cupboard.is_open = is_open
        return f"You see {self.cupboard.describe()}."

    def _switch(self, is_on):
        self.kettle.is_on = is_on
        return f"The kettle is {'on' if is_on else 'off'}."

    def _fill(self):
        self.kettle.contents = [Water()]
        return "You fill the kettle with fresh water."

    def _pour(self):
        if not self.kettle.contents or not self._can_reach(self.cup):
            return "You need water in the kettle, and the cup within reach."
        self.cup.contents = [thing for thing in self.cup.contents if not isinstance(thing, Water)]
        return self._move(self.kettle.contents[0], self.kettle, self.cup)

    def _eat(self, holder):
        holder.contents.remove(self.biscuit)
        return "It was a good biscuit."

    def _move(self, thing, source, target):
        source.contents.remove(thing)
        target.contents.append(thing)
        return f"The {thing.name} is now in the {target.name}."


def solve(game):
    yield from ["fill kettle at tap", "turn on kettle", "open cupboard", "take tea bag", "put tea bag in cup"]
    while game.kettle.contents[0].temperature < BOILING:
        yield "wait"
    yield "pour kettle into cup"
