"""The views of a generation: its repair dialogue, and its failed drafts against the one that passed."""

from collections.abc import Iterator
from typing import NamedTuple

from worldgen.checks.simulator.declarations import declared_parameters
from worldgen.export.example import Example, Exchange, Exported, LeftOut
from worldgen.files import read_text
from worldgen.generate.developer import shown_errors
from worldgen.guest.fitting.parameters import with_values
from worldgen.llm.prompts import fenced
from worldgen.runs import Run
from worldgen.runs.events import Draft, ModelCall, Verdict
from worldgen.world.folder import World, revised_world


class _Story(NamedTuple):
    opening: Example  # the spec, answered at once by the draft that passed
    failures: dict[str, list[str]]  # the drafts before that one, as replies, with their errors


def rating(run: Run) -> str:
    """Returns how far a generation's world can be trusted as a label. A later change casts doubt on it."""
    if (verdict := next(run.events(Verdict), None)) is None:
        return "unfinished"
    if not verdict.passed:
        return "failed"
    run = Run(run.folder.resolve(), run.started)
    world = revised_world(run) or World(run.folder.parent)
    if world.revisions and world.revisions[-1] != run.folder.parent:
        return "revised since"
    path = world.path_of(run.started.settings.get("kind", "pddl"))
    drafts = {draft.text.strip() for draft in run.events(Draft)}
    is_edited = path.exists() and verdict.digest not in ("", world.digest())
    return "edited since" if is_edited and read_text(path).strip() not in drafts else verdict.rating


def repair(run: Run) -> Iterator[Exported]:
    if isinstance(story := _story(run), LeftOut):
        yield story
        return
    (said, final, _), turns = story.opening.turns[0], []
    for draft, errors in story.failures.items():
        turns.append(Exchange(said, draft, None))
        shown = fenced("\n".join(errors))
        said = f"Running your draft showed:\n\n{shown}\n\nReply with all of it, repaired, in one block."
    opening = story.opening
    yield Example(opening.task, opening.system, [*turns, Exchange(said, final, final)], opening.models)


def draft_pairs(run: Run) -> Iterator[Exported]:
    if isinstance(story := _story(run), LeftOut):
        yield story
        return
    if not story.failures:
        yield LeftOut("generations with no failed draft")
    opening = story.opening
    for draft in story.failures:
        yield Example(opening.task, opening.system, opening.turns, opening.models, rejected=draft)


def _story(run: Run) -> _Story | LeftOut:
    verdict = next(run.events(Verdict), None)
    if verdict is None:
        return LeftOut("generations with no verdict")
    if not verdict.passed:
        return LeftOut("generations in which no draft passed")
    calls = [call for call in run.events(ModelCall) if call.role == "developer"]
    drafts = list(run.events(Draft))
    final = next((draft.text for draft in drafts if draft.number == verdict.draft), None)
    if final is None or not calls:
        return LeftOut("generations whose log is damaged")

    # Drafts are given as they were run: a reply may have been an edit, or may have needed mending.
    language = "pddl" if run.started.settings.get("kind", "pddl") == "pddl" else "python"
    failures: dict[str, list[str]] = {}
    for draft in drafts:
        if draft.text == final:
            break
        if draft.text and (errors := _standing_errors(draft, verdict)):
            failures.setdefault(fenced(draft.text, language), errors)
    system, spec = (message.content for message in calls[0].messages[:2])
    reply = fenced(_with_first_guesses(final, verdict), language)
    task = run.started.settings.get("spec", spec)
    models = frozenset(call.model for call in calls)
    return _Story(Example(task, system, [Exchange(spec, reply, reply)], models), failures)


def _with_first_guesses(source: str, verdict: Verdict) -> str:
    """Fitted values come from data that the prompt does not show, so a label must not seem to know them."""
    if not verdict.fit:
        return source
    guesses = {parameter.name: parameter.before for parameter in verdict.fit.parameters}
    declared, _ = declared_parameters(source)
    return with_values(source, declared, [guesses.get(one.name, one.value) for one in declared])


def _standing_errors(draft: Draft, verdict: Verdict) -> list[str]:
    """A test that was withdrawn proves nothing, and nor does a reply that left the draft as it was."""
    return shown_errors(
        [
            finding
            for finding in draft.findings
            if finding.code != "unusable-reply"
            and not any(name in finding.message for name in verdict.withdrawn)
        ]
    )
