"""Puts the page together. Values are escaped, and the page may load nothing and run only its own script."""

import base64
import hashlib
from collections.abc import Sequence
from importlib import resources
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from worldgen.findings import shown
from worldgen.report.alignment import learning
from worldgen.report.episodes import samples
from worldgen.report.generation import story
from worldgen.report.overview import name_of, overview, still_skipped
from worldgen.report.policy import policy_map
from worldgen.report.scores import side_by_side
from worldgen.runs import Run

_SCRIPTS = ("page.js", "belief.js", "step.js", "viewer.js", "picture.js")


def render(runs: Sequence[Run], most_episodes: int, game: str) -> str:
    named = {name_of(run): run for run in runs}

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
    script = "\n".join((files / name).read_text("utf-8") for name in _SCRIPTS)
    return templates.get_template("page.jinja").render(
        version=version("worldgen"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=(files / "page.css").read_text("utf-8"),
        overviews={name: overview(run) for name, run in named.items()},
        scores=side_by_side(of_kind("play")),
        policies={name: drawn for name, run in of_kind("play").items() if (drawn := policy_map(run))},
        learnings={name: learning(run) for name, run in of_kind("align").items()},
        samples=samples(of_kind("play", "align"), most_episodes, game),
        stories={name: story(run) for name, run in of_kind("generate").items()},
        skipped={name: still_skipped(run) for name, run in of_kind("specs").items()},
    )
