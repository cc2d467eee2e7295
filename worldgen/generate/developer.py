"""The developer writes a draft, repairs it from findings, and may dispute a test."""

import re
from collections.abc import Iterator

from worldgen.findings import Finding
from worldgen.generate.edits import apply_edits, edits_in
from worldgen.generate.execution import failed_tests, latest_report
from worldgen.generate.job import PROMPTS, Job
from worldgen.generate.state import TeamState
from worldgen.llm import ContextOverflow, UnusableReply, fenced_block
from worldgen.llm.prompts import fenced
from worldgen.runs.events import ModelCall

FINDINGS_SHOWN = 10
_FINDING_CHARACTERS = 1200
_MOST_ASSUMPTIONS = 6
_ASSUMED = re.compile(r"^\W{0,6}ASSUMED\b\W{0,6}(\w.{0,300}?\?)\W{0,6}(\w.{0,300})", re.M)
_NO_CHANGE = re.compile(r"^\W{0,6}NO CHANGE\b", re.M)
_DISPUTE = re.compile(r"^\W{0,6}DISPUTE\b(.*)", re.M)


def develop(job: Job, state: TeamState) -> TeamState:
    previous = state["drafts"][-1] if state["drafts"] else ""
    job.say(f"developer: writing draft {len(state['drafts']) + 1}")
    call = _ask(job, state)
    disputes = _disputes(call.reply, _disputable(job, state))
    try:
        draft, unusable = _next_draft(job, call, previous), ""
    except UnusableReply as error:
        only_disputed = disputes and not edits_in(call.reply)
        draft, unusable = previous, "" if only_disputed else str(error)
    fits = state.get("fits", {})
    if draft not in ("", *fits, job.change and job.change.before):
        draft, fit = job.kind.fitted(draft)
        if fit:
            job.say(f"fitted {', '.join(f'{item.name} = {item.value:.6g}' for item in fit.parameters)}")
            fits = {**fits, draft: fit.model_dump(mode="json")}
    assumed = {item["question"]: item for item in (*state["assumed"], *_assumptions(call.reply))}
    return TeamState(
        drafts=[*state["drafts"], draft],
        fits=fits,
        unusable=unusable,
        disputes=disputes,
        assumed=list(assumed.values()),
    )


def draft_in(reply: str, language: str) -> str | None:
    """A block in the language, or failing that a block or a whole reply that plainly is a draft."""
    if block := fenced_block(reply, language):
        return block
    unlabelled = fenced_block(reply, "") or fenced_block(reply, "lisp") or reply
    plain_start = r"\(\s*define\s*\(" if language == "pddl" else r"^class \w+"
    return unlabelled if re.search(plain_start, unlabelled, re.I | re.M) else None


def shown_errors(findings: list[Finding], most: int = FINDINGS_SHOWN) -> list[str]:
    """Warnings are left out: chasing one tends to make a right draft worse."""
    return [str(item)[:_FINDING_CHARACTERS] for item in findings if item.severity == "error"][:most]


def _ask(job: Job, state: TeamState) -> ModelCall:
    *longer, shortest = _prompts(job, state)
    for turns in longer:
        try:
            return job.ask("developer", *turns)
        except ContextOverflow:
            job.warn("the developer's prompt is too long for the model; trying a shorter one")
    return job.ask("developer", *shortest)


def _prompts(job: Job, state: TeamState) -> Iterator[list[str]]:
    """The full prompt, then ever shorter ones. None grows with the number of rounds."""
    language, change = job.kind.language, job.change
    system = PROMPTS.render(f"{job.kind.name}/develop", kind=job.kind)
    task = PROMPTS.render("spec", spec=job.spec, brief=state["brief"])
    findings = list(latest_report(job, state).findings) if state["drafts"] else []
    if draft := state["drafts"][-1] if state["drafts"] else "":
        failing = _failing(job, state)
        owned = [name for name in failing if change and name in change.tests]
        repair = PROMPTS.render(
            "repair",
            errors=shown_errors(findings),
            language=language,
            change=change.words if change else "",
            disputable=_disputable(job, state),
            upheld={name: quote for name, quote in state["upheld"].items() if name in failing and quote},
            owned=owned,
        )
        yield [system, task, fenced(draft, language), repair]
    elif change:
        errors = shown_errors([*findings, *job.check(change.before, change.tests).findings])
        revise = PROMPTS.render("revise", change=change.words, errors=errors, language=language)
        yield [system, task, fenced(change.before, language), revise]
    if change:
        return  # a shorter prompt would have the world written afresh
    if state["drafts"]:
        again = PROMPTS.render("again", errors=shown_errors(findings, 3), language=language)
        yield [system, f"{task}\n\n{again}"]
    yield [system, task]


def _next_draft(job: Job, call: ModelCall, previous: str) -> str:
    kind = job.kind
    if not job.change:
        return kind.mend(_draft_in(call, previous, kind.language))
    before = job.change.before
    if not previous and _NO_CHANGE.search(call.reply) and not edits_in(call.reply):
        return before
    return kind.with_comments(before, kind.mend(_draft_in(call, previous or before, kind.language)))


def _assumptions(reply: str) -> list[dict[str, str]]:
    found = _ASSUMED.findall(reply)[:_MOST_ASSUMPTIONS]
    return [{"question": question, "text": answer.strip()} for question, answer in found]


def _draft_in(call: ModelCall, previous: str, language: str) -> str:
    if call.cut_off and call.reply.count("```") != 2:
        raise UnusableReply("it was cut off at the limit on its length, so it has to be shorter")
    if call.unfinished and not call.reply:
        raise UnusableReply(call.unfinished)
    if previous and (edits := edits_in(call.reply)):
        return apply_edits(previous, edits)
    if draft := draft_in(call.reply, language):
        return draft
    raise UnusableReply(f"it holds no fenced {language} block")


def _failing(job: Job, state: TeamState) -> list[str]:
    return failed_tests(latest_report(job, state), state["tests"]) if state["drafts"] else []


def _disputable(job: Job, state: TeamState) -> list[str]:
    owned = job.change.tests if job.change else {}
    return [name for name in _failing(job, state) if name not in state["upheld"] and name not in owned]


def _disputes(reply: str, disputable: list[str]) -> dict[str, str]:
    disputes = {}
    for line in _DISPUTE.findall(reply):
        claim = line.lstrip(" :*`'\"")
        if name := max((name for name in disputable if claim.startswith(name)), key=len, default=None):
            disputes[name] = claim.removeprefix(name).lstrip(" :*`'\"")
    return disputes
