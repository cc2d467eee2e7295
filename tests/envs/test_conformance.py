"""Each check has a broken environment that proves it, and every shipped environment passes."""

import pytest

import worldgen
from worldgen.envs.registry import shipped_environment
from worldgen.world import shipped_world

BROKEN = [
    ("wrong-interface", 'return Feedback("You cannot.")', 'return "You cannot."'),
    ("wrong-interface", "def commands_in", "def other"),
    ("wrong-interface", 'Feedback("Your lamp is lit.")', 'Feedback("Your lamp is lit.", float("nan"))'),
    ("wrong-interface", 'f"house-{seed}"', '"house"'),
    ("wrong-interface", "parse_domain(NAMES).value", "parse_domain(NAMES)"),
    ("wrong-interface", "(NAMES).value)", '(NAMES).value, hiding="in")'),
    ("wrong-interface", 'Aim(Atom("informed"))', 'Aim("(informed)")'),
    ("outside-vocabulary", "(NAMES).value)", '(NAMES).value, kind_predicate="is-a")'),
    ("wrong-interface", "unexplored=rooms,", 'unexplored=rooms, unseen={"lit"},'),
    ("wrong-interface", "tuple(command.split()[1:])", "tuple(command.split())"),
    ("code-exception", "self.lit = True", "self.lit = self.lamp"),
    ("outside-vocabulary", 'Atom("lit")', 'Atom("light")'),
    ("outside-vocabulary", 'Atom("in", (gem, room)), *', 'Atom("in", (room, gem)), *'),
    ("outside-vocabulary", 'Atom("has", (found[1],))', 'Atom("has", (found[1], "hall"))'),
    ("unknown-object", ' | {gem: ("gem",)}', ""),
    ("command-round-trip", "tuple(command.split()[1:])", "tuple(command.split()[:0:-1])"),
    ("command-not-found", "if self.commands_in(command) else", 'if command != "look" else', "|light|", "|"),
    ("refusal-with-effect", '"refused" if text == "You cannot."', '"refused" if "lamp" in text'),
    ("idle-with-effect", "    instructions = ", '    idle_command = "light"\n    instructions = '),
    ("scene-not-repeatable", "{}, set(), set(),", '{}, set(), getattr(self, "seen", set()),'),
    ("game-not-repeatable", "Random(seed)", "Random(next(N))", "NAMES =", "N = iter(range(999))\nNAMES ="),
    ("unforeseen-effect", "revealed=shown, ", ""),
]


def codes(result):
    return [finding.code for finding in result.findings]


@pytest.mark.parametrize("case", BROKEN, ids=lambda case: case[0])
def test_a_broken_environment_is_named(house, case):
    code, *texts = case
    name = house(*zip(texts[::2], texts[1::2], strict=True))
    assert code in codes(worldgen.check_environment(name, "right"))


def test_the_command_exits_with_1_and_shows_the_commands(house, command):
    assert command("check", house(), "--world", "right")[0] == 0
    code, result = command("check", house(("split()[1:])", "split()[:0:-1])")), "--world", "right")
    assert code == 1
    assert result["findings"][0]["counterexample"]["task"] == "house-0"


def test_without_a_world_it_says_so_and_still_finds_a_bad_command(house):
    assert codes(worldgen.check_environment(house(), "right")) == []
    assert codes(worldgen.check_environment(house())) == ["not-checked"]
    misread = house(("Atom(command.split()[0],", "Atom(command.split()[0].replace('light', 'read'),"))
    assert "command-round-trip" in codes(worldgen.check_environment(misread))
    too_many = house(("tuple(command.split()[1:])", "tuple(command.split()[1:]) or ('hall',)"))
    assert "read has 0 parameters" in worldgen.check_environment(too_many).findings[0].message


def test_alfworld_conforms_and_its_world_is_right(tmp_path):
    worldgen.make_games(tmp_path, 6, seed=8)
    assert codes(worldgen.check_environment("alfworld", data=tmp_path)) == []
    assert worldgen.align_world(tmp_path / "w", tmp_path, episodes=6).changes == []


def test_pddl_conforms():
    world = shipped_world("courier").folder
    environment = shipped_environment("pddl", world / "domain.pddl", sorted(world.glob("problems/*")))
    assert codes(worldgen.check_environment(environment, world)) == []


def test_the_environments_with_programs_conform():
    game = shipped_environment("game", shipped_world("tea").folder, range(2), 20, "local")
    gym = shipped_environment("gym", "Taxi", shipped_world("taxi").folder, range(2), 20, 100, "local")
    assert codes(worldgen.check_environment(game)) == codes(worldgen.check_environment(gym)) == []
