"""One item, done in one shot and by the team. Neither is given anything but the description."""

import hashlib
from contextlib import closing
from pathlib import Path

from pydantic import BaseModel

from worldgen.bench.text2world.items import Item
from worldgen.bench.text2world.metrics import Scores, published_scores
from worldgen.checks.pddl import compare_domains, mend
from worldgen.generate.developer import draft_in
from worldgen.generate.generation import refuse_another_model, write_world
from worldgen.generate.kinds.pddl import PddlKind
from worldgen.llm import Client, ModelSettings, Prompts
from worldgen.runs import open_run
from worldgen.runs.events import Draft, Message, ModelCall, Started
from worldgen.runs.writing import started_or_resumed
from worldgen_planner import PddlError, parse_domain

_PROMPTS = Prompts("worldgen.bench.text2world")


class Attempt(Scores):
    equivalent: bool | None  # to the gold domain, in behaviour; None if undecided
    tokens: int


class ItemResult(BaseModel):
    id: int
    model: str
    one_shot: Attempt
    first_draft: Attempt  # the team's, before any test: what its prompt alone achieves
    team: Attempt
    passed: bool  # the team's own verdict
    digest: str = ""  # of the item

    @property
    def made_worse(self) -> bool:
        before, after = self.first_draft, self.team
        lost_equivalence = bool(before.equivalent) and after.equivalent is False
        return after.f1 < before.f1 or after.executable < before.executable or lost_equivalence


def attempt_item(item: Item, folder: Path, model: ModelSettings, sandbox: str | None) -> ItemResult:
    """Resumes from what the folder holds."""
    one_shot = _one_shot(item, folder / "one-shot", model)
    with closing(PddlKind(item.description, backend=sandbox)) as kind:
        team = write_world(item.description, kind, folder / "team", model, evaluation=True)
    run = open_run(team.world.folder)
    drafts = {draft.number: draft.text for draft in run.events(Draft)}
    return ItemResult(
        id=item.id,
        model=one_shot.model,
        one_shot=_scored(item, draft_in(one_shot.reply, "pddl") or "", one_shot.tokens),
        first_draft=_scored(item, drafts[1], next(run.events(ModelCall)).tokens),
        team=_scored(item, drafts.get(team.verdict.draft or 0, ""), team.tokens),
        passed=team.passed,
        digest=digest_of(item),
    )


def _one_shot(item: Item, folder: Path, model: ModelSettings) -> ModelCall:
    description = hashlib.sha256(ascii(item.description).encode()).hexdigest()[:16]
    started = Started(kind="generate", evaluation=True, settings={"spec": description})
    with started_or_resumed(folder, started) as run:
        if call := next(run.events(ModelCall), None):
            refuse_another_model(run, model)
            return call
        prompt = _PROMPTS.render("one_shot", description=item.description)
        run.append(call := Client(model).ask("developer", [Message(role="user", content=prompt)]))
        return call


def digest_of(item: Item) -> str:
    return hashlib.sha256(ascii([item.description, item.gold]).encode()).hexdigest()[:16]


def _scored(item: Item, text: str, tokens: int) -> Attempt:
    scores = published_scores(item.gold, text)
    return Attempt(**scores.model_dump(), equivalent=_equivalent(item.gold, text), tokens=tokens)


def _equivalent(gold_text: str, text: str) -> bool | None:
    try:
        written = parse_domain(text).value
    except PddlError:
        return False
    try:
        gold = parse_domain(mend(gold_text)[0]).value  # one gold domain lacks its last parenthesis
    except PddlError:
        return None
    return compare_domains(gold, written).equivalent
