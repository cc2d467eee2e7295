"""The events of a run's log. Within one format version, fields are only added, with defaults."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer

from worldgen.findings import Finding

FORMAT = 1

# Who found a command. The help is a veto or the lookahead's counts; "nobody" is an idle step.
Author: TypeAlias = Literal["model", "model with help", "planner", "nobody"]
StoredFinding: TypeAlias = Annotated[Finding, PlainSerializer(Finding._asdict)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Message(Record):
    role: Literal["system", "user", "assistant"]
    content: str


class Started(Record):
    """The first line of every log."""

    event: Literal["started"] = "started"
    format: int = FORMAT
    kind: Literal["generate", "specs", "align", "play"]
    evaluation: bool = False  # from a scored split or a benchmark, so not for training
    settings: dict[str, Any] = {}
    files: dict[str, str] = {}  # a hash of each that was read, by its path
    world: str = ""  # the path of the one that `play` planned in
    planned: int | None = None  # the games that `play` set out to play


class ModelCall(Record):
    event: Literal["model_call"] = "model_call"
    role: str  # who asked: researcher, developer, tester, judge, policy
    model: str
    messages: list[Message]
    reply: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cut_off: bool = False  # the reply reached its limit before its end
    unfinished: str = ""  # why the reply is no whole answer: that, a filter, a refusal
    prompt_cut: bool = False  # the server seems to have dropped part of the prompt
    game: str = ""  # for a call of an episode that was stopped, and so is an event of its own

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


class Assumption(Record):
    text: str
    source: str = ""  # a path or an address; empty for the model's own guess
    question: str = ""  # that it answers


class Brief(Record):
    """What the researcher assumed where the spec is silent."""

    event: Literal["brief"] = "brief"
    assumptions: list[Assumption]


class Draft(Record):
    """A draft of a world, with what the tests found in it."""

    event: Literal["draft"] = "draft"
    number: int
    text: str
    findings: list[StoredFinding]


class FittedParameter(Record):
    name: str
    value: int | float
    before: int | float  # the first guess
    interval: tuple[float, float]  # of 95%, within the declared range
    unsettled: str = ""  # why the data does not settle it; empty if it does


class ParameterFit(Record):
    """What came of fitting a simulator's parameters."""

    method: Literal["least squares", "simulated moments"]
    parameters: list[FittedParameter]
    transitions: int  # that it was fitted to
    held_out: int
    held_out_error: dict[str, float]  # the root mean square, by field
    error_before: dict[str, float]  # the same, with the first guesses
    cut_short: bool = False  # the limit on work ended the search


class Verdict(Record):
    """How a generation ended."""

    event: Literal["verdict"] = "verdict"
    passed: bool
    draft: int | None  # the number of the draft that was kept
    tests_run: list[str] = []
    outcomes: dict[str, str] = {}  # of the tester's final tests on that draft, by name
    withdrawn: list[str] = []  # the tests that the spec did not bear out
    findings: list[StoredFinding] = []  # in that draft, on the final tests
    rating: Literal["verified", "unverified", "failed", "unrated"] = "unrated"  # release 0.1 gave none
    reason: str = ""  # for the rating, in one line
    mutants: dict[str, int] = {}  # how many were caught, were harmless, and survived
    gaps: list[str] = []  # what no test pins down in that draft
    covers: dict[str, list[str]] = {}  # for each test that passes, the sentences of the spec that it cites
    uncovered: list[str] = []  # the spec's rules and amounts that no such test covers
    contradicted: list[str] = []  # the owner's tests that a revision's change overruled
    assumed: list[Assumption] = []  # by the developer
    digest: str = ""  # of the world's files, to tell whether they were edited since
    fit: ParameterFit | None = None  # of that draft's parameters


class Decision(Record):
    """A command, with how it was chosen. A policy need give only the first two fields."""

    observation: str  # what the agent saw before it chose
    command: str
    refused: bool = False
    excused: bool = False  # refused for a cause that the text had hidden, and so no evidence against a rule
    # What has changed in the belief since the step before: {"facts": {"(at desk-1)": true}, ...}
    belief: dict[str, dict[str, bool]] = {}
    plan: list[str] = []  # the commands that the search expected to give from here
    candidates: dict[str, float | None] = {}  # the model's proposals, with steps to go; None if no way on
    regrets: dict[str, float | None] = {}  # in a simulator, their expected shortfall from the best return
    vetoes: dict[str, str] = {}  # the proposals that the world expected to fail, with the reason
    overruled: bool = False
    model_command: str = ""  # the one that was overruled
    why_overruled: str = ""
    calls: list[ModelCall] = []
    unusable_replies: int = 0  # of the calls, those in which no command was found
    action: str = ""  # the ground action that the command was read as, such as "(go-to desk-1)"
    # What the command made true or false, without what it only showed. None if that is not all known:
    # the step put something out of sight, or release 0.1 logged it.
    effects: dict[str, bool] | None = None
    reward: float = 0
    author: Author | None = None
    # The model's `think:` turns and its reply, as later prompts show them. Empty if that is just the command.
    replies: list[str] = []
    summary: str = ""  # with --compact, what a model is shown in place of the history and the observation


Step = Decision  # the name that it was released under


class Episode(Record):
    """A whole game. It is one event, so that a log never holds half of one."""

    event: Literal["episode"] = "episode"
    game: str
    task_type: str
    won: bool
    steps: list[Decision]
    last_observation: str = ""
    reason: str = ""  # why it was lost
    surprises: int = 0  # in `align`: the steps that the world mispredicted
    total_reward: float | None = None
    random_return: float | None = None  # what random actions earn in the same task
    group: str = ""  # shared with the games that are near copies of this one
    achievements: dict[str, bool] = {}  # by the game's own record, where it keeps one
    digest: str = ""  # of what the task was made from
    planned: int | None = None  # the games that were to be played, if a resumed run has changed that

    @property
    def calls(self) -> list[ModelCall]:
        return [call for step in self.steps for call in step.calls]


class Skipped(Record):
    """An item of a batch that could not be done."""

    event: Literal["skipped"] = "skipped"
    item: str
    reason: str


Event: TypeAlias = Annotated[
    Started | ModelCall | Brief | Draft | Verdict | Episode | Skipped, Field(discriminator="event")
]
