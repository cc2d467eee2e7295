import copy
import gc
import json
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from worldgen.api.games import find_games, open_game
from worldgen.envs.alfworld import official
from worldgen.errors import InputError


def wander(game, seed, steps=60):
    rng, turns = Random(seed), [game.reset()]
    for _ in range(steps):
        turns.append(game.step(rng.choice(turns[-1].admissible_commands)))
    return turns


def test_a_game_of_any_domain_plays_from_its_own_file(workshop):
    game = open_game(workshop())
    assert game.reset() == (
        "A fine workshop. Here: the file 1, the mallet and the saw 2.",
        ("grab file 1", "grab mallet ", "grab saw 2", "walk to bench 1"),
        False,
    )
    assert game.step(" grab file 1\n").observation.startswith("file_bar_1 (tool, None) is blunt.")
    assert "oil file 1" in game.step("walk to bench 1").admissible_commands


def test_a_refused_command_changes_nothing(workshop):
    game = open_game(workshop())
    start = game.reset()
    for command in ("", "GRAB SAW 2", "grab saw 1", "walk to bench 2", "{0.__class__}"):
        assert game.step(command) == ("Nothing happens.", start.admissible_commands, False)


def test_states_are_restored_and_copies_go_their_own_way(workshop):
    game = open_game(workshop())
    holding = game.step("grab saw 2")
    state, twin = game.save(), copy.deepcopy(game)
    moved = game.step("walk to bench 1")
    assert twin.save().turn == holding
    twin.step("drop saw 2")
    assert twin.restore(state) == holding
    assert twin.step("walk to bench 1") == moved


def test_threads_see_what_a_single_thread_sees(made_data):
    paths = [entry.path for entry in find_games(made_data, "train")]
    shared = open_game(paths[0])

    def play(number):
        game = shared.copy() if number % 2 else open_game(paths[number % len(paths)])
        return wander(game, number), len(game.expert_plan())

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(play, range(24)))
    finally:
        sys.setswitchinterval(interval)
    assert together == [play(number) for number in range(24)]


def test_memory_is_flat_over_resets_and_loads(workshop):
    path = workshop()
    game = open_game(path)

    def allocated_after(resets):
        for number in range(resets):
            game.reset()
            game.step("grab saw 2")
            if number % 100 == 0:
                wander(open_game(path), 0, steps=5)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        warm = allocated_after(1000)
        assert allocated_after(10_000) - warm < 50_000
    finally:
        tracemalloc.stop()


def fewest_commands(game):
    frontier, seen, depth = [game.save()], set(), 0
    while not any(state.turn.won for state in frontier):
        depth, reached = depth + 1, set()
        for state in frontier:
            for command in state.turn.admissible_commands:
                game.restore(state)
                game.step(command)
                reached.add(game.save())
        frontier = reached - seen
        seen.update(reached)
    return depth


@pytest.mark.parametrize("seed", range(8))
def test_the_expert_plan_is_as_short_as_breadth_first_search_finds(workshop, seed):
    game = open_game(workshop())
    wander(game, seed, steps=seed * 2)
    plan = game.expert_plan()
    assert len(plan) == fewest_commands(game.copy())
    assert [game.save().turn, *map(game.step, plan)][-1].won


def test_the_expert_says_when_a_game_is_lost(workshop):
    game = open_game(workshop(pddl_problem=lambda text: text.replace("(steel Saw_bar_1)", "")))
    assert game.expert_plan() is None


def test_the_native_engine_imports_none_of_the_official_one(workshop):
    code = "import sys, worldgen.api.games as g; g.open_game(sys.argv[1]).reset(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, workshop()], text=True).split()
    assert "worldgen_ext" in modules
    assert not {"alfworld", "textworld", "fast_downward", "numpy", "gymnasium"} & set(modules)


def test_a_missing_official_engine_is_named(workshop, monkeypatch):
    monkeypatch.setattr(official, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\[alfworld\]"):
        open_game(workshop(), "official")


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ({"grammar": lambda text: None}, '"grammar" is not text'),
        ({"grammar": lambda text: text[:100]}, "grammar: line 1: expected an action"),
        ({"grammar": lambda text: text.replace('"view":', '"view"')}, "grammar: line 1: not valid JSON"),
        (
            {"grammar": lambda text: text.replace("action Grab", "action Seize")},
            "no words for the action grab",
        ),
        ({"grammar": lambda text: text.replace('template :: "rest";', "")}, "Rest needs a template"),
        ({"pddl_domain": lambda text: text.replace("(held ?t))", "(hold ?t))")}, "pddl_domain:11:.*hold"),
        ({"pddl_problem": lambda text: text[:200]}, r"pddl_problem:\d+:\d+: .*never closed"),
        ({"rules": {"intro": [{"rhs": "#missing#"}]}}, "no rule defines #missing#"),
        ({"rules": {"intro": [{"condition": "rested()", "rhs": ""}]}}, "no rule applies to #intro#"),
        ({"rules": {"intro": [{"rhs": 3}]}}, 'needs the text "rhs"'),
        ({"rules": {"intro": [{"rhs": "{x}"}]}}, "variable 'x', which nothing binds"),
        ({"rules": {"intro": [{"rhs": "{x | at(x:table)}"}]}}, "unknown type table"),
        ({"rules": {"intro": [{"rhs": "{x | at(x:bench}"}]}}, "cannot read the query"),
        ({"rules": {"intro": [{"rhs": "{x + 's' | at(x:bench)}"}]}}, "joins only text"),
        ({"rules": {"intro": [{"rhs": "and #intro#"}]}}, "without end"),
    ],
)
def test_a_damaged_game_is_named_with_its_fault(workshop, damage, fault):
    with pytest.raises(InputError, match=rf"game\.tw-pddl: .*{fault}"):
        open_game(workshop(**damage))


@pytest.mark.parametrize(
    ("contents", "fault"),
    [
        (b"", "not valid JSON"),
        (b"[]", "expected a JSON object"),
        (b"{}", '"pddl_domain" is missing'),
        (b"[" * 100_000, "nested too deeply"),
        (bytes(range(256)), "not a text file"),
    ],
    ids=["empty", "list", "no fields", "deep", "binary"],
)
def test_a_file_that_is_no_game_is_named(tmp_path, contents, fault):
    (path := tmp_path / "game.tw-pddl").write_bytes(contents)
    with pytest.raises(InputError, match=rf"game\.tw-pddl.*{fault}"):
        open_game(path)


def test_a_fault_that_shows_in_play_leaves_the_game_where_it_was(workshop):
    game = open_game(workshop({"state": []}))
    start = game.reset()
    with pytest.raises(InputError, match=r"game\.tw-pddl: grammar: no rule applies to #state#"):
        game.step("grab saw 2")
    assert game.save().turn == start


@pytest.mark.parametrize(
    "expression", ["open('{marker}', 'w')", "x.__class__", "x.name.upper", "1", "x if x else x"]
)
def test_expressions_are_never_run_as_python(workshop, tmp_path, expression):
    marker = tmp_path / "ran"
    with pytest.raises(InputError, match="cannot read the expression"):
        open_game(workshop({"unused": [{"rhs": "{" + expression.format(marker=marker) + "}"}]}))
    assert not marker.exists()


def test_a_text_that_doubles_and_doubles_is_refused(workshop):
    rules = {f"s{level}": [{"rhs": f"#s{level + 1}#" * 2}] for level in range(60)}
    with pytest.raises(InputError, match="more than the limit"):
        open_game(workshop(rules | {"intro": [{"rhs": "#s0#"}], "s60": [{"rhs": "word " * 20}]}))


def test_a_game_saved_by_a_windows_editor_is_the_same_game(workshop):
    path = workshop()
    expected = wander(open_game(path), 0)
    fields = {name: text.replace("\n", "\r\n") for name, text in json.loads(path.read_text()).items()}
    path.write_text(json.dumps(fields, indent=2), encoding="utf-16", newline="\r\n")
    assert wander(open_game(path), 0) == expected
