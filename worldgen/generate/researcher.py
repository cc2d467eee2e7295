"""The researcher finds what the spec leaves open, looks it up, and writes a brief of assumptions."""

from pydantic import BaseModel

from worldgen.files import write_whole
from worldgen.generate.job import PROMPTS, Job
from worldgen.generate.research.passages import look_up
from worldgen.generate.state import TeamState
from worldgen.llm import ContextOverflow, UnusableReply, parse_reply
from worldgen.runs.events import Assumption, Brief

BRIEF_FILE = "brief.md"
MOST_QUESTIONS = 4
_MOST_ASSUMPTIONS = 8
_CHARACTERS = 500


class _Question(BaseModel):
    question: str
    keywords: str


class _Questions(BaseModel):
    questions: list[_Question]


class _Answer(BaseModel):
    question: str = ""
    assumption: str
    passage: int | None = None


class _Answers(BaseModel):
    assumptions: list[_Answer]


def research(job: Job, state: TeamState) -> TeamState:
    if not job.sources:
        return TeamState()
    job.say("researcher: looking for what the spec leaves open")
    try:
        assumptions = _assumptions(job)
    except (UnusableReply, ContextOverflow) as error:
        job.warn(f"skipped the researcher's reply: {error}")
        return TeamState()
    if assumptions:
        write_whole(job.world.folder / BRIEF_FILE, PROMPTS.render("brief", brief=assumptions) + "\n")
        job.run.append(Brief(assumptions=assumptions))
    return TeamState(brief=[assumption.model_dump() for assumption in assumptions])


def _assumptions(job: Job) -> list[Assumption]:
    spec = PROMPTS.render("spec", spec=job.spec, brief=[])
    system = PROMPTS.render("questions", most=MOST_QUESTIONS)
    reply = job.ask("researcher", system, spec, schema=_Questions).reply
    if not (questions := parse_reply(reply, _Questions).questions[:MOST_QUESTIONS]):
        return []

    queries = [(item.keywords or item.question)[:_CHARACTERS] for item in questions]
    job.say(f"researcher: looking up {'; '.join(queries)}")
    passages = look_up(queries, job.sources)
    task = PROMPTS.render("passages", spec=job.spec, questions=questions, passages=passages)
    reply = job.ask("researcher", PROMPTS.render("assumptions"), task, schema=_Answers).reply
    origins: dict[int | None, str] = {number: item.origin for number, item in enumerate(passages, 1)}
    return [  # the model cites by number, so it cannot name a source that it was not shown
        Assumption(
            text=_one_line(item.assumption),
            source=origins.get(item.passage, ""),
            question=_one_line(item.question),
        )
        for item in parse_reply(reply, _Answers).assumptions[:_MOST_ASSUMPTIONS]
        if item.assumption.strip()
    ]


def _one_line(text: str) -> str:
    return " ".join(text.split())[:_CHARACTERS]
