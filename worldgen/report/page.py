"""Puts the page together. Values are escaped, and the page may load nothing and run only its own script."""

import base64
import hashlib
from collections.abc import Sequence
from importlib import resources
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from worldgen.findings import shown
from worldgen.report.alignment import learning
from worldgen.report.episodes import sampled
from worldgen.report.generation import story
from worldgen.report.policy import policy_map
from worldgen.report.scores import side_by_side
from worldgen.runs import Run
from worldgen.runs.events import Skipped
from worldgen.world import world_of


def render(runs: Sequence[Run], most_episodes: int) -> str:
    named = {str(_home(run)): run for run in runs}

    def of_kind(*kinds: str) -> dict[str, Run]:
        return {name: run for name, run in named.items() if run.started.kind in kinds}

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["shown"] = shown
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}  # and the keys keep their order
    files = resources.files(__package__) / "templates"
    script, style = ((files / name).read_text("utf-8") for name in ("page.js", "page.css"))
    return templates.get_template("page.jinja").render(
        version=version("worldgen"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=style,
        scores=side_by_side(of_kind("play")),
        policies={name: drawn for name, run in of_kind("play").items() if (drawn := policy_map(run))},
        learnings={name: learning(run) for name, run in of_kind("align").items()},
        samples={
            name: sample
            for name, run in of_kind("play", "align").items()
            if (sample := sampled(run, most_episodes)).total
        },
        stories={name: story(run) for name, run in of_kind("generate").items()},
        skipped={name: list(run.events(Skipped)) for name, run in of_kind("specs").items()},
    )


def _home(run: Run) -> object:
    """A run inside a world goes by the world's name."""
    return world.folder if (world := world_of(run)) else run.folder
