"""A micro-simulation: light the oil lamp at the top of a lighthouse."""

import random


class GameObject:
    portable = False

    def __init__(self, name):
        self.name = name
        self.parent = None

    def label(self):
        return "the " + self.name

    def describe(self):
        return f"It is the {self.name}."

    def tick(self):
        """Act for one step, and return a message if there is one."""
        return None


class Container(GameObject):
    openable = False

    def __init__(self, name):
        super().__init__(name)
        self.contents = []
        self.is_open = True

    def add(self, obj):
        if obj.parent is not None:
            obj.parent.contents.remove(obj)
        obj.parent = self
        self.contents.append(obj)

    def accepts(self, obj):
        return True

    def visible(self):
        found = []
        if self.is_open:
            for obj in self.contents:
                found.append(obj)
                if isinstance(obj, Container):
                    found.extend(obj.visible())
        return found

    def listing(self):
        return ", ".join(obj.label() for obj in self.contents) or "nothing"


class Room(Container):
    def __init__(self, name, text):
        super().__init__(name)
        self.text = text
        self.exits = {}

    def describe(self):
        lines = [f"You are in the {self.name}. {self.text}", "You see:"]
        lines += ["  " + obj.label() for obj in self.contents] or ["  nothing"]
        exits = ", ".join(f"{room.name} ({way})" for way, room in self.exits.items())
        lines.append(f"Exits: {exits}.")
        return "\n".join(lines)


class Chest(Container):
    openable = True

    def __init__(self):
        super().__init__("chest")
        self.is_open = False
        self.is_locked = True

    def label(self):
        if self.is_open:
            return f"the chest (open, holding {self.listing()})"
        return "the chest (locked)" if self.is_locked else "the chest (closed, unlocked)"

    def describe(self):
        return f"You see {self.label()}. It is made of oak and has a brass lock."


class Lamp(Container):
    def __init__(self):
        super().__init__("lamp")
        self.is_lit = False

    @property
    def has_oil(self):
        return any(isinstance(obj, Oil) for obj in self.contents)

    def accepts(self, obj):
        return isinstance(obj, Oil)

    def label(self):
        flame = "lit" if self.is_lit else "unlit"
        fuel = "filled with oil" if self.has_oil else "with no oil in it"
        return f"the lamp ({flame}, {fuel})"

    def describe(self):
        return f"You see {self.label()}. It burns oil and is lit with a dry match."

    def tick(self):
        if not self.has_oil:
            self.is_lit = False
        if self.is_lit:
            return "The lamp's beam shines far out over the sea."
        return None


class Oil(GameObject):
    def __init__(self):
        super().__init__("oil")

    def describe(self):
        return "It is clear lamp oil."


class OilCan(Container):
    portable = True

    def __init__(self):
        super().__init__("oil can")
        self.add(Oil())

    def accepts(self, obj):
        return isinstance(obj, Oil)

    def label(self):
        return "the oil can (full)" if self.contents else "the oil can (empty)"

    def describe(self):
        return f"You see {self.label()}. It has a narrow spout for pouring."


class Match(GameObject):
    portable = True

    def __init__(self, name, is_damp):
        super().__init__(name)
        self.is_damp = is_damp
        self.is_spent = False

    def label(self):
        state = "burnt out" if self.is_spent else "damp" if self.is_damp else "dry"
        return f"the {self.name} ({state})"

    def describe(self):
        if self.is_spent:
            return f"The {self.name} has burnt out."
        if self.is_damp:
            return f"The {self.name} is damp. It will never light."
        return f"The {self.name} is dry and ready to strike."


class Key(GameObject):
    portable = True

    def __init__(self, opens):
        super().__init__("key")
        self.opens = opens

    def describe(self):
        return "It is a brass key. Its tag reads: 'store room chest'."


class Bell(GameObject):
    def __init__(self):
        super().__init__("bell")

    def describe(self):
        return "It is a fog bell, bolted to the wall."


class TextGame:
    def __init__(self, randomSeed):
        self.random = random.Random(randomSeed)

        self.store_room = Room("store room", "It smells of tar and salt.")
        self.staircase = Room("staircase", "Stone steps wind up the tower.")
        self.lamp_room = Room("lamp room", "Its windows face the dark sea.")
        self.store_room.exits = {"up": self.staircase}
        self.staircase.exits = {"down": self.store_room, "up": self.lamp_room}
        self.lamp_room.exits = {"down": self.staircase}
        self.rooms = [self.store_room, self.staircase, self.lamp_room]
        self.inventory = Container("inventory")

        self.chest = Chest()
        self.key = Key(self.chest)
        self.lamp = Lamp()
        self.oil_can = OilCan()
        self.bell = Bell()
        colours = self.random.sample(["red", "blue", "green", "white"], 2)
        self.dry_match = Match(colours[0] + " match", False)
        self.damp_match = Match(colours[1] + " match", True)

        self.store_room.add(self.chest)
        self.staircase.add(self.key)
        self.lamp_room.add(self.lamp)
        self.chest.add(self.oil_can)
        self.chest.add(self.dry_match)
        self.random.choice(self.rooms + [self.chest]).add(self.damp_match)
        self.random.shuffle(self.chest.contents)
        self.random.choice(self.rooms).add(self.bell)
        self.location = self.random.choice(self.rooms)

        self.score = 0
        self.numSteps = 0
        self.gameOver = False
        self.gameWon = False
        self.observationStr = self._look()
        self.calculateScore()

    def getTaskDescription(self):
        return ("Your task is to light the oil lamp at the top of the lighthouse. "
                "You will need oil and a dry match, which are kept in the store room.")

    def generatePossibleActions(self):
        actions = {
            "look": (self._look,),
            "look around": (self._look,),
            "inventory": (self._inventory,),
        }
        for room in self.location.exits.values():
            actions[f"move to {room.name}"] = (self._move, room)

        visible = self.location.visible() + self.inventory.visible()
        containers = [obj for obj in visible if isinstance(obj, Container)]
        for obj in visible:
            actions[f"examine {obj.name}"] = (self._examine, obj)
            if obj.portable and not self._holds(obj):
                actions[f"take {obj.name}"] = (self._take, obj)
            if self._holds(obj):
                for target in [self.location] + containers:
                    if target is not obj:
                        actions[f"put {obj.name} in {target.name}"] = (self._put, obj, target)
        for obj in containers:
            if obj.openable:
                actions[f"open {obj.name}"] = (self._open, obj)
                actions[f"close {obj.name}"] = (self._close, obj)

        if self.chest in visible:
            actions["unlock chest with key"] = (self._unlock, self.chest, self.key)
        if self.lamp in visible:
            actions["pour oil into lamp"] = (self._pour, self.oil_can, self.lamp)
            for obj in visible:
                if isinstance(obj, Match):
                    actions[f"light lamp with {obj.name}"] = (self._light, self.lamp, obj)
        if self.bell in visible:
            actions["ring bell"] = (self._ring,)
        return actions

    def _holds(self, obj):
        return obj.parent is self.inventory

    def _look(self):
        return self.location.describe()

    def _inventory(self):
        return f"You are carrying {self.inventory.listing()}."

    def _examine(self, obj):
        return obj.describe()

    def _move(self, room):
        self.location = room
        return self._look()

    def _take(self, obj):
        self.inventory.add(obj)
        return f"You take {obj.label()}."

    def _put(self, obj, target):
        if not target.is_open:
            return f"The {target.name} is closed."
        if not target.accepts(obj):
            return f"The {target.name} only holds oil, which has to be poured in."
        target.add(obj)
        return f"You put the {obj.name} in the {target.name}."

    def _open(self, obj):
        if obj.is_open:
            return f"The {obj.name} is already open."
        if obj.is_locked:
            return f"The {obj.name} is locked. You need to unlock it with a key."
        obj.is_open = True
        return f"You open the {obj.name}. Inside you see {obj.listing()}."

    def _close(self, obj):
        if not obj.is_open:
            return f"The {obj.name} is already closed."
        obj.is_open = False
        return f"You close the {obj.name}."

    def _unlock(self, chest, key):
        if not chest.is_locked:
            return "The chest is already unlocked."
        if not self._holds(key):
            return "You are not holding the key."
        if key.opens is not chest:
            return "The key does not fit."
        chest.is_locked = False
        return "The key turns with a click. The chest is unlocked."

    def _pour(self, can, lamp):
        if lamp.has_oil:
            return "The lamp is already full of oil."
        if not self._holds(can):
            return "You need to be holding the oil can."
        if not can.contents:
            return "The oil can is empty."
        for oil in list(can.contents):
            lamp.add(oil)
        return "You pour the oil into the lamp, and it soaks into the wick."

    def _light(self, lamp, match):
        if not self._holds(match):
            return f"You are not holding the {match.name}."
        if lamp.is_lit:
            return "The lamp is already lit."
        if match.is_damp:
            return f"The {match.name} is damp and will not light."
        if match.is_spent:
            return f"The {match.name} has already burnt out."
        if not lamp.has_oil:
            return "The lamp cannot burn without oil, so you save the match."
        match.is_spent = True
        lamp.is_lit = True
        return f"You strike the {match.name} and hold it to the wick. The lamp flares up."

    def _ring(self):
        return "The bell clangs and startles some gulls. Nothing else happens."

    def step(self, actionStr):
        if self.gameOver:
            self.observationStr = "The game is over. The lamp is lit."
            return self.observationStr, self.score, 0, self.gameOver, self.gameWon

        self.numSteps += 1
        previous = self.score
        command = " ".join(str(actionStr).lower().split())
        actions = self.generatePossibleActions()
        if command in actions:
            handler, *args = actions[command]
            lines = [handler(*args)]
        else:
            lines = ["You can't do that now. You can try: " + ", ".join(actions) + "."]

        for place in self.rooms + [self.inventory]:
            for obj in place.visible():
                message = obj.tick()
                if message:
                    lines.append(message)

        self.calculateScore()
        if self.gameWon:
            lines.append("The ships can find their way home. You win!")
        self.observationStr = "\n".join(lines)
        return self.observationStr, self.score, self.score - previous, self.gameOver, self.gameWon

    def calculateScore(self):
        self.score = sum([not self.chest.is_locked, self.lamp.has_oil, self.lamp.is_lit])
        self.gameWon = self.lamp.is_lit and self.lamp.has_oil
        self.gameOver = self.gameWon


def solve(game):
    def walk(target):
        while game.location is not target:
            here = game.rooms.index(game.location)
            direction = 1 if game.rooms.index(target) > here else -1
            yield f"move to {game.rooms[here + direction].name}"

    yield from walk(game.staircase)
    yield "take key"
    yield from walk(game.store_room)
    yield "unlock chest with key"
    yield "open chest"
    yield f"take {game.dry_match.name}"
    yield "take oil can"
    yield from walk(game.lamp_room)
    yield "pour oil into lamp"
    yield f"light lamp with {game.dry_match.name}"
