"""Adapters that say more or less about what is out of sight."""

from dataclasses import replace

import pytest

import worldgen
from worldgen import Aim, Feedback, Scene, Task, Vocabulary
from worldgen.envs.adapter import look_command
from worldgen_planner import Atom, parse_domain


@pytest.mark.parametrize(
    "edit",
    [
        ("unexplored=rooms, ", ""),
        ('[Aim(Atom("informed"))]', "[]"),
        ("revealed=shown, ", ""),
    ],
    ids=["no place to explore", "no goal at first", "nothing revealed"],
)
def test_an_adapter_that_says_less_still_wins_and_keeps_its_world(house, command, edit):
    name = house(edit)
    assert command("play", name, "--world", "right")[1]["won"] == 10
    assert command("align", name, "--world", "right", "--out", "w")[1]["changes"] == []


NAMES = """(define (domain weir) (:requirements :adl) (:predicates (at ?p) (dry ?p) (feeds ?p ?q) (dug ?p))
  (:action go :parameters (?a ?b) {}) (:action pull :parameters (?p) {}) (:action dig :parameters (?p) {}))"""
RULES = (
    ":precondition (and (at ?a) (not (at ?b))) :effect (and (not (at ?a)) (at ?b))",
    ":precondition (at ?p) :effect (forall (?q) (when (feeds ?p ?q) (dry ?q)))",
    ":precondition (and (at ?p) (dry ?p)) :effect (dug ?p)",
)
DRY = Atom("dry", ("pond",))


class Weir:
    """A lever at the weir drains the pond, which can be seen only from its bank. It is its own adapter."""

    max_steps, instructions = 12, "Dig in the pond."
    vocabulary = Vocabulary(parse_domain(NAMES.format("", "", "")).value)

    def __init__(self, marks_unseen):
        self.marks_unseen = marks_unseen

    def tasks(self, split):
        return [Task("weir")]

    def open(self, task):
        return self

    def adapter(self):
        return self

    def reset(self):
        self.here, self.is_dry = "weir", False
        return Feedback("weir")

    def step(self, command):
        if command == "dig pond" and self.here == "pond" and self.is_dry:
            return Feedback("dug", 1, True, True)
        if command in ("go weir pond", "go pond weir") and command.split()[1] == self.here:
            self.here = command.split()[2]
        elif command == f"pull {self.here}":
            self.is_dry |= self.here == "weir"
        elif command != "look":
            return Feedback("no")
        return Feedback(f"pond {'dry' if self.is_dry else 'wet'}" if self.here == "pond" else "weir")

    def observe(self, text, command):
        if command is None:
            self.place, self.seen_dry = "weir", False
        was_dry = self.seen_dry
        if text not in ("no", "dug"):
            self.place = text.split()[0]
            self.seen_dry = "dry" in text or (was_dry and text == "weir" and not self.marks_unseen)
        facts = {Atom("at", (self.place,)), Atom("feeds", ("weir", "pond"))}
        facts |= {DRY} if self.seen_dry else set()
        facts |= {Atom("dug", ("pond",))} if text == "dug" else set()
        return Scene(
            dict.fromkeys(["weir", "pond"], ("object",)),
            facts,
            [Aim(Atom("dug", ("pond",)))],
            unseen={DRY} if self.marks_unseen and self.place == "weir" else set(),
            revealed={DRY} if self.seen_dry != was_dry else set(),
            outcome="refused" if text == "no" else "done",
        )

    def command_for(self, step):
        return " ".join([step.name, *step.args])

    def step_for(self, command):
        return None if command == "look" else Atom(command.split()[0], tuple(command.split()[1:]))

    def commands_in(self, text):
        return [text]


@pytest.fixture
def world(tmp_path):
    (tmp_path / "domain.pddl").write_text(NAMES.format(*RULES))
    return tmp_path


def test_the_agent_trusts_its_world_for_what_it_cannot_see(world):
    settings = worldgen.PlaySettings(world=world, out=world / "run")
    score = worldgen.play_environment(Weir(marks_unseen=True), settings)
    assert (score.won, score.mean_steps) == (1, 3)


class Thrifty(Weir):
    """Hands out the same set of facts in every scene, and names a place though it has no `look_at`."""

    def observe(self, text, command):
        if command is None:
            self.facts = set()
        scene = super().observe(text, command)
        self.facts.clear()
        self.facts |= scene.facts
        return replace(
            scene, facts=self.facts, unexplored=["well"], objects={**scene.objects, "well": "object"}
        )


def test_an_agent_for_a_bare_adapter_copies_its_scenes_and_needs_no_look_at(world):
    game = Thrifty(marks_unseen=True)
    agent, feedback = worldgen.load_agent(game, world=world), game.reset()
    for _ in range(3):
        feedback = game.step(agent.act(feedback.observation))
    assert feedback.won
    assert agent.history[1].effects["(at pond)"] is True
    assert look_command(game, "well") == "look"


@pytest.mark.parametrize("marks_unseen", [True, False])
def test_an_effect_that_shows_only_later_is_kept(world, caplog, marks_unseen):
    settings = worldgen.AlignSettings(world=world, episodes=6)
    alignment = worldgen.align_environment(Weir(marks_unseen), world / "aligned", settings)
    assert (alignment.changes, alignment.facts_learned) == ([], 0)
    assert ("list it in `unseen`" in caplog.text) != marks_unseen


def test_a_step_that_puts_something_out_of_sight_is_no_label(house, command):
    lost_from_sight = 'unseen=[Atom("lit")] if command == "read" else [], revealed=shown'
    command(
        "play",
        house(("revealed=shown", lost_from_sight)),
        "--world",
        "right",
        "--split",
        "train",
        "--out",
        "run",
    )
    card = worldgen.export_runs("run", "rows.jsonl", view="dynamics")
    assert card.left_out["steps that may have changed something out of sight"] == 20
