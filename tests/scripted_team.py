"""A small world, and a chat server that answers each member of the generating team from its own script."""

import json

from scripted_server import ScriptedServer
from worldgen.generate.job import PROMPTS
from worldgen.generate.kinds.pddl import PddlKind

SPEC = """# Porch

A person walks about and lights lanterns.

## Predicates
- `(at ?p - place)`: the person is there.
- `(path ?from - place ?to - place)`: a path leads there.
- `(lit ?p - place)`: the lantern there burns.

## Actions
- `(walk ?from - place ?to - place)`: walk along a path, leaving the old place.
- `(light ?p - place)`: light the lantern where the person stands, if it is dark.
"""
RIGHT = """(define (domain porch)
  (:requirements :typing :negative-preconditions)
  (:types place)
  (:predicates (at ?p - place) (path ?from ?to - place) (lit ?p - place))
  (:action walk
    :parameters (?from ?to - place)
    :precondition (and (at ?from) (path ?from ?to))
    :effect (and (not (at ?from)) (at ?to)))
  (:action light
    :parameters (?p - place)
    :precondition (and (at ?p) (not (lit ?p)))
    :effect (lit ?p)))
"""
UNREADABLE = RIGHT.replace("(at ?to)", "(at ?to ?from)")
LIGHTS_FROM_AFAR = RIGHT.replace("(and (at ?p) (not (lit ?p)))", "(not (lit ?p))")

WALK = {
    "name": "walk",
    "objects": "a b - place",
    "state": "(at a) (path a b)",
    "action": "(walk a b)",
    "effect": "(at b) (not (at a))",
    "needs": "(at a) (path a b)",
}
LIGHT = {
    "name": "light",
    "objects": "a - place",
    "state": "(at a)",
    "action": "(light a)",
    "effect": "(lit a)",
    "needs": "(at a) (not (lit a))",
}
# The spec does not say this.
NO_WALK_IN_THE_DARK = {
    "name": "dark",
    "objects": "a b - place",
    "state": "(at a) (path a b) (lit a)",
    "action": "(walk a b)",
    "allowed": False,
}


def pddl(text):
    return f"Here it is.\n```pddl\n{text}```\n"


def units(*tests, **other_groups):
    return f"```json\n{json.dumps({'units': tests, **other_groups})}\n```"


_START = {"objects": "a b - place", "state": "(at a) (path a b)"}
FULL_SUITE = units(
    WALK,
    LIGHT,
    invariants=[
        {"name": "one", "always": "(forall (?a ?b - place) (imply (and (at ?a) (at ?b)) (= ?a ?b)))"}
    ],
    scenarios=[
        {"name": "there", **_START, "goal": "(lit b)"},
        {"name": "back", **_START, "goal": "(and (lit b) (at a) (at b))", "solvable": False},
    ],
)


def edit(old, new):
    return f"<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n"


def role_of(request):
    system, kind = request["messages"][0]["content"], PddlKind(SPEC)
    if system == PROMPTS.render("pddl/develop", kind=kind):
        return "developer"
    if system == PROMPTS.render("pddl/test", kind=kind):
        return "tester"
    return "judge" if system in (PROMPTS.render("judge"), PROMPTS.render("contradictions")) else "other"


class TeamServer(ScriptedServer):
    """Each role gets its answers in order, and then the last again."""

    def __init__(self, **scripts):
        super().__init__(self._next)
        self.scripts = {"tester": [FULL_SUITE], **scripts}

    def _next(self, request):
        script = self.scripts[role_of(request)]
        answer = script.pop(0) if len(script) > 1 else script[0]
        return answer(request) if callable(answer) else answer

    @property
    def roles(self):
        return [role_of(request) for request in self.requests]

    def prompts(self, role):
        asked = (request for request in self.requests if role_of(request) == role)
        return ["\n".join(message["content"] for message in request["messages"]) for request in asked]
