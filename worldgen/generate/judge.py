"""A test can be wrong too. A disputed one stands only on words that really are in the spec."""

import json
import re

from pydantic import BaseModel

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
    if not (disputes := state["disputes"]):
        return TeamState()
    job.say(f"judge: the developer disputes {', '.join(disputes)}")
    results = job.check(state["drafts"][-2], state["tests"]).results  # as the developer saw them
    failures = {result.name: "; ".join(item.message for item in result.findings) for result in results}
    cases = [(name, json.dumps(state["tests"][name]), failures[name], why) for name, why in disputes.items()]
    try:
        call = job.ask(
            "judge", PROMPTS.render("judge"), PROMPTS.render("disputes", spec=job.spec, cases=cases)
        )
        rulings = parse_reply(call.reply, _Rulings).rulings
    except (UnusableReply, ContextOverflow) as error:
        job.warn(f"skipped the judge's reply, so the disputed tests stand: {error}")
        rulings = []
    tests, upheld, withdrawn = dict(state["tests"]), dict(state["upheld"]), dict(state["withdrawn"])
    for name, ruling in {ruling.test: ruling for ruling in rulings if ruling.test in disputes}.items():
        if ruling.stands and _quotes(ruling.quote, job.spec):
            upheld[name] = ruling.quote
        else:
            withdrawn[name] = tests.pop(name)
    return TeamState(tests=tests, upheld=upheld, withdrawn=withdrawn, disputes={})


def _quotes(quote: str, spec: str) -> bool:
    """Punctuation, markup and case aside. A quote may leave words out with an ellipsis."""
    parts = [words for part in re.split(r"\.\.\.|…", quote) if (words := _words(part))]
    whole = _words(spec)
    return bool(parts) and all(part in whole for part in parts)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
