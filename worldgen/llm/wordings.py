"""What servers say when they refuse a request, as regular expressions. Add a new wording here."""

import re


def _any_of(*wordings: str) -> re.Pattern[str]:
    return re.compile("|".join(wordings), re.IGNORECASE)


CUT_OFF = _any_of(r"could not finish the message", r"output limit (was )?reached")

# Gemini's limit for one minute says "exceeded your current quota" too, so those words are not among these.
NO_CREDIT = _any_of(
    r"insufficient[_ ](quota|balance|credits?|funds)",
    r"credit balance",
    r"out of credits?",
    r"billing[_ ](hard[_ ]limit|not[_ ]active)",
    r"(spending|spend|usage) limit",
    r"budget (has been )?exceeded|budget_exceeded",
)

# Some servers answer these with 400, where others use 401 or 404.
BAD_KEY = _any_of(r"api[_ -]?key")
BAD_SET_UP = _any_of(
    BAD_KEY.pattern,
    r"model[_ ]not[_ ](found|exist)",
    r"(invalid|unknown|no such|not a valid) model",
    r"model\b.{0,80}(does not exist|not found|decommissioned)",
    r"(location|country|region)\b.{0,40}not supported",
)

NEVER_FITS = _any_of(r"request too large")  # for a rate limit, however long one waits
OVERFLOW = _any_of(
    NEVER_FITS.pattern,
    r"context[ _](length|size|window|limit)",
    r"(prompt|input|message|conversation)s?\b.{0,40}too (long|large)",
    r"(prompt|input)[ _](token|length|size)s?\b.{0,60}(exceed|longer|range|must be|should be)",
    r"max(imum)?[ _](model|prompt|input|sequence|seq)[ _]len",
    r"too many (input |prompt )?tokens",
    r"token limit",
    r"reduce the (length|size) of",
    r"`inputs`.{0,40}must",
)

LIMIT_NAME = _any_of(r"max_?(completion_|new_|output_?)?tokens")
ABOUT_THE_REPLY = _any_of(
    LIMIT_NAME.pattern,
    NEVER_FITS.pattern,
    r"(output|completion) tokens",
    r"(in|for) the (completion|output)",
)
TOO_MUCH = _any_of(
    r"too (large|high|big|many)|range|between|at most|less than|greater than|exceed|maximum|afford|[<>]"
)
UNKNOWN_OPTION = _any_of(r"unsupported|not supported|unknown|unrecognized|unexpected|extra.(inputs|forbid)")

NO_SYSTEM_ROLE = _any_of(
    r"(system|developer)['\" _]*(role|message|prompt|instruction)s?\b.{0,40}(not|n't|unsupported)",
    r"(not|n't|unsupported|invalid)\b.{0,40}\bsystem\b",
    r"roles must alternate",
    r"only user and assistant",
)
ABOUT_THE_SCHEMA = _any_of(r"response_format|schema|grammar|structured output|\btools?\b|tool_choice")

FILTERED = _any_of(
    r"content[_ ](filter|policy|management)",
    r"flagged|moderation|prohibited|inappropriate",
    r"safety (system|filter|setting|reason)",
    r"data_inspection",
)

# Any other finish_reason is an early end: Gemini alone has a dozen, and passes them on in capitals.
FINISHED = _any_of(r"stop\w*", r"eos\w*", r"end\w*", r"complete\w*", "tool_calls?", "function_call", "")
OUT_OF_TOKENS = _any_of(r"length|max_\w*tokens|context_window")
