"""A program written against release 0.1, with an adapter and a policy of its own. Never edit it."""

import sys
from pathlib import Path

import worldgen
from worldgen_planner import Atom, parse_domain

NAMES = """(define (domain lamps) (:predicates (on ?l) (plugged ?l))
  (:action plug :parameters (?l) {}) (:action press :parameters (?l) {}))"""
RULES = ":effect (plugged ?l)", ":precondition (plugged ?l) :effect (on ?l)"


class Lamps:
    vocabulary = worldgen.Vocabulary(parse_domain(NAMES.format("", "")).value)
    instructions = "Light the lamp."

    def observe(self, observation, command):
        facts = frozenset(Atom(word, ("lamp",)) for word in observation.split() if word != "dark")
        aims = (worldgen.Aim(Atom("on", ("lamp",))),)
        return worldgen.Scene(
            {"lamp": ("object",)}, facts, aims, {}, (), frozenset(), frozenset(), frozenset(), "done"
        )

    def command_for(self, step):
        return step.name

    def step_for(self, command):
        return Atom(command, ("lamp",)) if command in ("plug", "press") else None

    def commands_in(self, text):
        return text.split()

    def look_at(self, place):
        return "look"


class Careful:
    def choose(self, situation):
        plan = situation.lookahead.plan()
        print(plan, situation.lookahead.veto("press"), situation.lookahead.steps_to_go(["plug"]))
        return worldgen.Step(observation=situation.observation, command=plan[0])


folder = Path(sys.argv[1])
(folder / "domain.pddl").write_text(NAMES.format(*RULES))
agent = worldgen.load_agent(Lamps(), Careful(), folder)
print([agent.act(text) for text in ("dark", "plugged", "plugged on")], agent.stuck, agent.history[1].belief)

entry = worldgen.make_games(folder / "games", 1, seed=1)[0]
agent, game = worldgen.load_agent(), worldgen.open_game(entry.path)
observation, admissible, won = game.reset()
while not won:
    observation, admissible, won = game.step(agent.act(observation))
print([step.command for step in agent.history])
score = worldgen.play(folder / "games", "train", out=folder / "run")
print(
    score.won, score.mean_steps, worldgen.export_runs(score.run, folder / "rows.jsonl", view="dynamics").rows
)
