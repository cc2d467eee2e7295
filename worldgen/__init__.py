"""Generate tested symbolic world models, and plan in them.

The names in `__all__` are public, as are the fields of what they return. The modules below this one are not,
and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from worldgen.agent.lookahead import Stuck
    from worldgen.agent.loop import Agent, Policy, Situation
    from worldgen.agent.score import Score
    from worldgen.align.changes import Alignment
    from worldgen.api.agent import load_agent
    from worldgen.api.align import AlignSettings, align_domain, align_environment, align_pddl, align_world
    from worldgen.api.align_simulator import align_simulator
    from worldgen.api.bench_programs import bench_bytesized32, bench_cwmb
    from worldgen.api.bench_text2world import bench_text2world
    from worldgen.api.check import check
    from worldgen.api.check_environment import check_environment
    from worldgen.api.compare import compare
    from worldgen.api.demo import Demo, demo
    from worldgen.api.doctor import Diagnosis, doctor
    from worldgen.api.explore import explore
    from worldgen.api.export import export_runs
    from worldgen.api.games import download_games, find_games, make_games, open_game
    from worldgen.api.generate import generate_world, problem_from_words
    from worldgen.api.generate_many import Worlds, generate_worlds
    from worldgen.api.plan import plan, plan_task, validate
    from worldgen.api.plan_result import PlanResult
    from worldgen.api.play import PlaySettings, play, play_environment, play_pddl
    from worldgen.api.report import write_report
    from worldgen.api.revise import revise_world
    from worldgen.api.simulators import Control, load_controller, open_simulator, play_gym
    from worldgen.api.tables import TableProblem, problem_from_tables
    from worldgen.api.text_games import TextGame, open_text_game
    from worldgen.api.verify import verify
    from worldgen.batch import Progress
    from worldgen.checks.pddl.compare import Comparison
    from worldgen.checks.report import CheckResult
    from worldgen.envs.adapter import Adapter, Aim, Hiding, Scene, Vocabulary
    from worldgen.envs.alfworld.batch_env import AlfredTWEnv, get_environment
    from worldgen.envs.alfworld.data import GameEntry
    from worldgen.envs.alfworld.game import Game, Turn
    from worldgen.envs.alfworld.native.game import NativeGame
    from worldgen.envs.environment import Environment, Feedback, Task
    from worldgen.errors import InputError, LimitError, WorldgenError
    from worldgen.explorer.walk import Explorer
    from worldgen.export.card import DataCard
    from worldgen.findings import Finding
    from worldgen.generate.generation import Generation
    from worldgen.generate.revision import Revision
    from worldgen.llm import ModelSettings
    from worldgen.runs.events import Step

__version__ = "0.1.0"

# Each name is imported on first use, so that a program pays only for the parts it calls.
_HOMES = {
    "agent.lookahead": ("Stuck",),
    "agent.loop": ("Agent", "Policy", "Situation"),
    "agent.score": ("Score",),
    "align.changes": ("Alignment",),
    "api.agent": ("load_agent",),
    "api.align": ("AlignSettings", "align_domain", "align_environment", "align_pddl", "align_world"),
    "api.align_simulator": ("align_simulator",),
    "api.bench_programs": ("bench_bytesized32", "bench_cwmb"),
    "api.bench_text2world": ("bench_text2world",),
    "api.check": ("check",),
    "api.check_environment": ("check_environment",),
    "api.compare": ("compare",),
    "api.demo": ("Demo", "demo"),
    "api.doctor": ("Diagnosis", "doctor"),
    "api.explore": ("explore",),
    "api.export": ("export_runs",),
    "api.games": ("download_games", "find_games", "make_games", "open_game"),
    "api.generate": ("generate_world", "problem_from_words"),
    "api.generate_many": ("Worlds", "generate_worlds"),
    "api.plan": ("plan", "plan_task", "validate"),
    "api.plan_result": ("PlanResult",),
    "api.play": ("PlaySettings", "play", "play_environment", "play_pddl"),
    "api.report": ("write_report",),
    "api.revise": ("revise_world",),
    "api.simulators": ("Control", "load_controller", "open_simulator", "play_gym"),
    "api.tables": ("TableProblem", "problem_from_tables"),
    "api.text_games": ("TextGame", "open_text_game"),
    "api.verify": ("verify",),
    "batch": ("Progress",),
    "checks.pddl.compare": ("Comparison",),
    "checks.report": ("CheckResult",),
    "envs.adapter": ("Adapter", "Aim", "Hiding", "Scene", "Vocabulary"),
    "envs.alfworld.batch_env": ("AlfredTWEnv", "get_environment"),
    "envs.alfworld.data": ("GameEntry",),
    "envs.alfworld.game": ("Game", "Turn"),
    "envs.alfworld.native.game": ("NativeGame",),
    "envs.environment": ("Environment", "Feedback", "Task"),
    "errors": ("InputError", "LimitError", "WorldgenError"),
    "explorer.walk": ("Explorer",),
    "export.card": ("DataCard",),
    "findings": ("Finding",),
    "generate.generation": ("Generation",),
    "generate.revision": ("Revision",),
    "llm": ("ModelSettings",),
    "runs.events": ("Step",),
}

__all__ = [
    "Adapter",
    "Agent",
    "Aim",
    "AlfredTWEnv",
    "AlignSettings",
    "Alignment",
    "CheckResult",
    "Comparison",
    "Control",
    "DataCard",
    "Demo",
    "Diagnosis",
    "Environment",
    "Explorer",
    "Feedback",
    "Finding",
    "Game",
    "GameEntry",
    "Generation",
    "Hiding",
    "InputError",
    "LimitError",
    "ModelSettings",
    "NativeGame",
    "PlanResult",
    "PlaySettings",
    "Policy",
    "Progress",
    "Revision",
    "Scene",
    "Score",
    "Situation",
    "Step",
    "Stuck",
    "TableProblem",
    "Task",
    "TextGame",
    "Turn",
    "Vocabulary",
    "WorldgenError",
    "Worlds",
    "align_domain",
    "align_environment",
    "align_pddl",
    "align_simulator",
    "align_world",
    "bench_bytesized32",
    "bench_cwmb",
    "bench_text2world",
    "check",
    "check_environment",
    "compare",
    "demo",
    "doctor",
    "download_games",
    "explore",
    "export_runs",
    "find_games",
    "generate_world",
    "generate_worlds",
    "get_environment",
    "load_agent",
    "load_controller",
    "make_games",
    "open_game",
    "open_simulator",
    "open_text_game",
    "plan",
    "plan_task",
    "play",
    "play_environment",
    "play_gym",
    "play_pddl",
    "problem_from_tables",
    "problem_from_words",
    "revise_world",
    "validate",
    "verify",
    "write_report",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
