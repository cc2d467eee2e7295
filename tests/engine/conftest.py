import json

import pytest

from worldgen.api.games import make_games

# Nothing like a household. It has three levels of types, conditional and quantified effects, a command
# that depends on the state, and the slips that the official engine passes over.
WORKSHOP_DOMAIN = """
(define (domain workshop)
  (:requirements :adl)
  (:types tool bench - object saw - tool)
  (:predicates (at ?b - bench) (on ?t - tool ?b - bench) (held ?t - tool) (sharp ?t - tool)
               (oiled ?t - tool) (steel ?t - tool) (stocked ?b - bench) (rested))
  (:action Walk :parameters (?from ?to - bench) :precondition (at ?from)
    :effect (and (not (at ?from)) (at ?to)))
  (:action Grab :parameters (?t - tool ?b - bench) :precondition (and (at ?b) (on ?t ?b))
    :effect (and (held ?t) (not (on ?t ?b)) (not (oiled ?t))))
  (:action Drop :parameters (?t - tool ?b - bench) :precondition (and (at ?b) (held ?t))
    :effect (and (on ?t ?b) (not (held ?t))))
  (:action Grind :parameters (?t - tool) :precondition (held ?t) :effect (when (oiled ?t) (sharp ?t)))
  (:action Oil :parameters (?b - bench) :precondition (and (at ?b) (stocked ?b))
    :effect (forall (?t - tool) (when (and (steel ?t) (held ?t)) (oiled ?t))))
  (:action Rest :parameters ()
    :precondition (or (exists (?b - bench, ?t - tool) (on ?t ?b)) (exists (?t - tool) (held ?t)))
    :effect (rested)))
"""
WORKSHOP_PROBLEM = """
(define (problem chores) (:domain workshop)
  (:objects Bench_bar_a Bench_bar_b - bench Saw_bar_1 Saw_bar_2 - saw File_bar_1 Mallet - tool)
  (:init (at Bench_bar_a) (stocked Bench_bar_b) (steel Saw_bar_1) (steel File_bar_1) (on Mallet Bench_bar_a)
         (on Saw_bar_1 Bench_bar_a) (on Saw_bar_2 Bench_bar_b) (on File_bar_1 Bench_bar_a))
  (:goal (and (sharp Saw_bar_1) (on Saw_bar_1 Bench_bar_a))))
"""
WORKSHOP_RULES = {
    "intro": [{"rhs": '  A "fine" workshop. #view#; this is cut off'}],
    "view": [{"rhs": "Here: [{t.definite + ' ' + (t.noun or t.name) | at(b:bench) & on(t:tool, b:bench)}]."}],
    "state": [
        {"condition": "sharp(t:tool)", "rhs": "{t} gleams."},
        {"rhs": "{t.id} ({t.type}, {t.adj}) is blunt."},
    ],
    "stock": [
        {
            "rhs": "Oiled: [{x | oiled(x:object)}]. Wiped: [{x | !oiled(x:tool)}]. "
            "Gone: {#gone# | not_on(x:tool, y:bench)}"
        }
    ],
    "gone": [{"rhs": "({x} from {y})"}],
    "list_empty": [{"rhs": "none"}],
    "list_separator": [{"rhs": ", "}],
    "list_last_separator": [{"rhs": " and "}],
}
WORKSHOP_ACTIONS = """
# A comment.
action Walk { template :: "walk to {to}"; feedback :: "You reach {to}. #view# #stock#"; }
action Grab { template :: "grab {t}"; feedback :: "#state# #stock#"; }
action Drop { template :: "drop {t}"; feedback :: "#view#"; }
action Grind { template :: "grind {t}"; feedback :: "#state# [{x | sharp(x:tool)}]"; }
action Oil { template :: "oil [{t | held(t:tool)}]"; feedback :: "#stock#"; }
action Rest { template :: "rest"; feedback :: "You rest."; }
"""


@pytest.fixture(scope="session")
def made_data(tmp_path_factory):
    """A data folder with twelve generated games in `train`."""
    folder = tmp_path_factory.mktemp("games")
    make_games(folder, 12)
    return folder


@pytest.fixture
def workshop(tmp_path):
    """Writes the workshop game, with some grammar rules or fields of the file replaced."""

    def write(rules=None, **fields):
        grammar = f'grammar :: """{json.dumps(WORKSHOP_RULES | (rules or {}))}""";{WORKSHOP_ACTIONS}'
        game = {"pddl_domain": WORKSHOP_DOMAIN, "grammar": grammar, "pddl_problem": WORKSHOP_PROBLEM}
        for name, change in fields.items():
            game[name] = change(game[name])
        path = tmp_path / "game.tw-pddl"
        path.write_text(json.dumps(game))
        return path

    return write
