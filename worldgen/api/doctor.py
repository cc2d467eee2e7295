"""What works on this machine, and how to get the rest."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple, get_args

from worldgen.api.plan import plan
from worldgen.envs.alfworld.data import SPLITS, data_folder, splits_folder
from worldgen.envs.alfworld.game_file import GAME_FILE
from worldgen.errors import InputError, WorldgenError, how_to_install
from worldgen.llm import ModelSettings
from worldgen.llm.server import Server
from worldgen.sandboxing import start_sandbox
from worldgen.settings import saved_settings, setting, settings_path
from worldgen.world import shipped_world
from worldgen_sandbox import BackendName

_EXTRAS = {  # each with the modules that it brings, and its use
    "alfworld": (("alfworld", "textworld"), "the official ALFWorld engine"),
    "crafter": (("crafter",), "playing Crafter"),
    "gym": (("gymnasium",), "simulators of Gymnasium's environments"),
    "mujoco": (("gymnasium", "mujoco"), "the MuJoCo environments"),
    "ray": (("ray",), "batches on a cluster"),
    "bench": (("rapidfuzz", "tarski"), "the Text2World benchmark"),
    "train": (("datasets", "trl"), "the tuning recipe"),
}


class Diagnosis(NamedTuple):
    """How one part stands."""

    part: str
    works: bool
    detail: str  # what was found, or how to get it


def doctor() -> list[Diagnosis]:
    """Tries each part for real. It lists the model server's models, and asks for no reply.

    Where Docker runs, this builds the sandbox's image if that has not been done.
    """
    trials: dict[str, Callable[[], str]] = {
        "planner": _planner,
        "settings": _settings,
        "model": _model,
        "sandbox docker": partial(_sandbox, "docker"),
        "sandbox local": partial(_sandbox, "local"),
        "data": _data,
        **{f"extra {name}": partial(_extra, name) for name in _EXTRAS},
    }
    return [_diagnosis(part, trial) for part, trial in trials.items()]


def _diagnosis(part: str, trial: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(part, True, trial())
    except (WorldgenError, OSError) as error:
        return Diagnosis(part, False, str(error))


def _planner() -> str:
    world = shipped_world("canal").folder
    if not (steps := plan(world, world / "problems" / "flight.pddl").steps):
        raise InputError("it found no plan for a sample problem; install worldgen again")
    return f"it solved a sample problem in {len(steps)} steps"


def _settings() -> str:
    if (chosen := setting("sandbox") or "auto").lower() not in get_args(BackendName):
        raise InputError(f"there is no sandbox named {chosen!r}; choose auto, docker or local")
    if saved := saved_settings():
        return f"{settings_path()} sets {', '.join(saved)}"
    return f"none are saved; {settings_path()} can hold them"


def _model() -> str:
    server = Server(ModelSettings.given(None))
    if (listed := server.listed_models()) and server.model not in listed:
        offered = ", ".join(sorted(listed)[:10])
        raise InputError(f"{server.address} answers, but does not list {server.model}; it has {offered}")
    return f"{server.model} at {server.address}" + ", which lists no models" * (not listed)


def _sandbox(backend: str) -> str:
    try:
        with start_sandbox(backend) as sandbox:
            return f"it runs Python {sandbox.call('platform:python_version')}"
    except InputError as error:
        raise InputError(str(error).partition(f"{backend}: ")[2]) from None


def _data() -> str:
    folder = data_folder()
    counts = {split: sum(1 for _ in (splits_folder(folder) / split).rglob(GAME_FILE)) for split in SPLITS}
    if not any(counts.values()):
        raise InputError(
            f"{folder} holds no ALFWorld games; set ALFWORLD_DATA, or run `worldgen games --download`"
        )
    return f"game files in {folder}: " + ", ".join(f"{n:,} {split}" for split, n in counts.items() if n)


def _extra(name: str) -> str:
    modules, use = _EXTRAS[name]
    if not all(map(find_spec, modules)):
        raise InputError(f"for {use}, {how_to_install(name)}")
    return use
