"""A test can be wrong too. A disputed one stands only on words that really are in the spec."""

import json
import re

from pydantic import BaseModel

from worldgen.generate.execution import failed_tests
from worldgen.generate.job import PROMPTS, Job
from worldgen.generate.state import TeamState
from worldgen.llm import ContextOverflow, UnusableReply, parse_reply


class _Ruling(BaseModel):
    test: str
    quote: str = ""
    stands: bool


class _Rulings(BaseModel):
    rulings: list[_Ruling]


def settle_disputes(job: Job, state: TeamState) -> TeamState:
    return _settle_owners_tests(job, state | _settle_testers_tests(job, state))


def _settle_testers_tests(job: Job, state: TeamState) -> TeamState:
    if not (disputes := state["disputes"]):
        return TeamState()
    job.say(f"judge: the developer disputes {', '.join(disputes)}")
    failures = _failures(job, state["drafts"][-2], state)  # as the developer saw them
    cases = [(name, json.dumps(state["tests"][name]), failures[name], why) for name, why in disputes.items()]
    rulings = _rulings(job, "judge", PROMPTS.render("disputes", spec=job.spec, cases=cases))
    tests, upheld, withdrawn = dict(state["tests"]), dict(state["upheld"]), dict(state["withdrawn"])
    for name in filter(disputes.__contains__, rulings):
        if rulings[name].stands and _quotes(rulings[name].quote, job.spec):
            upheld[name] = rulings[name].quote
        else:
            withdrawn[name] = tests.pop(name)
    return TeamState(tests=tests, upheld=upheld, withdrawn=withdrawn)


def _settle_owners_tests(job: Job, state: TeamState) -> TeamState:
    """The burden is the other way round: the owner's test falls only on words that are in the change."""
    change, draft = job.change, state["drafts"][-1]
    tests, upheld, contradicted = dict(state["tests"]), dict(state["upheld"]), dict(state["contradicted"])
    if change and change.words and draft:
        failures = _failures(job, draft, state)
        at_stake = [
            name for name in failures if name in change.tests and name not in (*upheld, *change.unmet)
        ]
        if cases := [(name, json.dumps(tests[name]), failures[name]) for name in at_stake]:
            job.say(f"judge: does the change contradict {', '.join(at_stake)}?")
            task = PROMPTS.render("at_stake", spec=job.spec, change=change.words, cases=cases)
            rulings = _rulings(job, "contradictions", task)
            for name in filter(rulings.__contains__, at_stake):
                if not rulings[name].stands and _quotes(rulings[name].quote, change.words):
                    contradicted[name] = tests.pop(name)
                elif rulings[name].stands:
                    upheld[name] = ""
    return TeamState(
        tests=tests, upheld=upheld, withdrawn=state["withdrawn"], contradicted=contradicted, disputes={}
    )


def _failures(job: Job, draft: str, state: TeamState) -> dict[str, str]:
    """Returns how each test that the draft does not meet fails."""
    report = job.check(draft, state["tests"])
    failed = failed_tests(report, state["tests"])
    results = (result for result in report.results if result.name in failed)
    return {result.name: "; ".join(item.message for item in result.findings) for result in results}


def _rulings(job: Job, system: str, task: str) -> dict[str, _Ruling]:
    try:
        reply = job.ask("judge", PROMPTS.render(system), task).reply
        return {ruling.test: ruling for ruling in parse_reply(reply, _Rulings).rulings}
    except (UnusableReply, ContextOverflow) as error:
        job.warn(f"skipped the judge's reply, so the disputed tests stand: {error}")
        return {}


def _quotes(quote: str, spec: str) -> bool:
    """Punctuation, markup and case aside. A quote may leave words out with an ellipsis."""
    parts = [words for part in re.split(r"\.\.\.|…", quote) if (words := _words(part))]
    whole = _words(spec)
    return bool(parts) and all(part in whole for part in parts)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
