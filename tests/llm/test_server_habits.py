"""What real servers do, in their own wordings, and what each outcome leads to."""

import threading
import time

import pytest
from pydantic import BaseModel

from scripted_server import Raw, ScriptedServer, completion, refusal
from worldgen.errors import InputError, LimitError, WorldgenError
from worldgen.llm import Client, ContextOverflow
from worldgen.runs.events import Message

HELLO = [Message(role="user", content="hello")]


class Choice(BaseModel):
    action: str


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


def ask(*answers, **settings):
    with ScriptedServer(*answers) as server:
        return Client(server.settings(**settings)).ask("policy", HELLO)


def failure(*answers):
    with pytest.raises(WorldgenError) as caught:
        ask(*answers)
    return caught.value


def with_room(room, status, wording):
    def answer(request):
        limit = request.get("max_tokens", 99_999)
        return str(limit) if limit <= room else refusal(status, wording.format(n=limit, total=limit + 600))

    return answer


@pytest.mark.parametrize(
    ("room", "status", "wording"),
    [
        (
            7592,
            400,
            "maximum context length is 8192 tokens. However, you requested {n} output tokens and ...",
        ),
        (
            7592,
            400,
            "maximum context length is 8192 tokens. Your request has 600 input tokens plus 'max_tokens'",
        ),
        (5400, 413, "Request too large on tokens per minute (TPM): Limit 6000, Requested {total}"),
        (5400, 429, "Request too large on tokens per min (TPM): Limit 6000, Requested {total}"),
        (8192, 400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"),
        (4096, 400, "max_tokens is too large: {n}. This model supports at most 4096 completion tokens"),
        (8192, 400, "`max_tokens` must be less than or equal to `8192`"),
        (3496, 422, "`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 600 and {n}"),
        (4000, 402, "This request requires more credits. You requested {n} tokens, but can only afford 4000"),
        (2000, 400, "{n:,} is no good"),
    ],
)
def test_a_limit_on_the_reply_is_lowered_until_it_fits_and_is_remembered(room, status, wording, waits):
    with ScriptedServer(with_room(room, status, wording)) as server:
        client = Client(server.settings())
        first = int(client.ask("policy", HELLO).reply)
        refused = len(server.requests)
        assert int(client.ask("policy", HELLO).reply) == first
    assert room / 2 < first <= room
    assert (len(server.requests), waits) == (refused + 1, [])


def test_a_limit_that_a_long_prompt_forced_down_is_not_kept_for_a_short_one():
    def answer(request):
        room = 20_000 - len(request["messages"][0]["content"])
        return with_room(room, 400, "the context length is short of {n} output tokens")(request)

    with ScriptedServer(answer) as server:
        client = Client(server.settings())
        assert client.ask("policy", [Message(role="user", content="x" * 19_000)]).reply == "1000"
        assert client.ask("policy", HELLO).reply == "16000"


@pytest.mark.parametrize(
    "wording",
    [
        "The input token count (9000) exceeds the maximum number of tokens allowed (8192).",
        "Input is too long for requested model.",
        "Range of input length should be [1, 30720]",
        "This model's maximum prompt length is 131072 but the request contains 140000 tokens.",
        "Your request exceeded model token limit: 8192",
    ],
)
def test_a_long_prompt_is_an_overflow_at_once_and_stops_no_batch(wording):
    error = failure(Raw(400, [{"error": {"code": 400, "message": wording}}]), "unused")
    assert (type(error), error.stops_batch) == (ContextOverflow, False)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (completion("length", content="", reasoning_content="go north, or"), "--max-reply-tokens"),
        (Raw(200, {"choices": [{"finish_reason": "MAX_TOKENS"}]}), "--max-reply-tokens"),
        (completion("content_filter", content="(define (domain"), "content_filter"),
        (completion("RECITATION", content="go"), "RECITATION"),
        (completion(content=None, refusal="I cannot help"), "I cannot help"),
        (completion(content=""), "empty"),
        (refusal(400, "Could not finish the message because max_tokens was reached"), "--max-reply-tokens"),
    ],
)
def test_an_unfinished_reply_is_no_answer_is_explained_and_is_not_cached(answer, reason, tmp_path, caplog):
    call = ask(answer, "whole", cache=tmp_path)
    assert call.reply == ""
    assert reason in call.unfinished and reason in caplog.text
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ending", ["stop", "STOP", "eos", "end_turn", "stop_sequence", None])
def test_the_usual_endings_are_whole(ending):
    assert ask(completion(ending, content="go")).unfinished == ""


def test_the_limit_stays_after_a_reply_that_reached_it():
    with ScriptedServer(refusal(400, "max_tokens or model output limit was reached"), "fine") as server:
        client = Client(server.settings(max_reply_tokens=50))
        assert [client.ask("policy", HELLO).tokens for _ in range(2)] == [51, 110]
    assert server.requests[1]["max_tokens"] == 50


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Raw(200, {"choices": [{"finish_reason": "content_filter: SAFETY", "index": 0}]}), "SAFETY"),
        (refusal(400, "The response was filtered by the content management policy"), "management policy"),
        (refusal(403, "Your input was flagged for violence"), "violence"),
        (refusal(400, "We do not care for this one"), "do not care"),
    ],
)
def test_a_refused_prompt_fails_alone(answer, reason):
    error = failure(answer)
    assert reason in str(error) and not error.stops_batch


@pytest.mark.parametrize(
    ("answer", "kind", "advice"),
    [
        (refusal(400, "API key not valid. Please pass a valid API key."), InputError, "OPENAI_API_KEY"),
        (refusal(400, "Model Not Exist"), InputError, "--model"),
        (refusal(400, "Your credit balance is too low"), LimitError, "credit"),
        (refusal(402, "Pay up"), LimitError, "Pay up"),
        (
            Raw(429, {"error": {"message": "See your plan", "code": "insufficient_quota"}}),
            LimitError,
            "quota",
        ),
        (
            Raw(429, {"error": {"message": "See your plan", "type": "insufficient_quota"}}),
            LimitError,
            "quota",
        ),
    ],
)
def test_what_every_prompt_would_meet_stops_the_batch_with_no_retry(answer, kind, advice):
    error = failure(answer, "unused")
    assert (type(error), error.stops_batch, advice in str(error)) == (kind, True, True)


def test_an_error_inside_a_200_is_treated_as_its_code_says(waits):
    busy = {"message": "Provider returned error", "code": 502, "metadata": {"raw": "upstream is on fire"}}
    assert ask(Raw(200, {"error": busy}), Raw(200, {"choices": [{"error": busy}]}), "fine").reply == "fine"
    assert waits == [0.5, 1]
    assert "upstream is on fire" in str(failure(Raw(200, {"error": busy})))
    too_long = {**busy, "code": 400, "metadata": {"raw": "prompt is too long"}}
    assert isinstance(failure(Raw(200, {"error": too_long})), ContextOverflow)


@pytest.mark.parametrize(
    "complaint",
    [
        refusal(400, "System role not supported"),
        refusal(500, "Conversation roles must alternate user/assistant/user/assistant/..."),
        refusal(400, "Developer instruction is not enabled for models/gemma-3-27b-it"),
        refusal(400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."),
    ],
)
def test_a_refused_system_prompt_opens_the_first_turn(complaint):
    with ScriptedServer(complaint, "fine") as server:
        Client(server.settings()).ask("policy", [Message(role="system", content="rules"), *HELLO])
    assert server.requests[1]["messages"] == [{"role": "user", "content": "rules\n\nhello"}]


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [
        (refusal(429, "slow", retry_after_ms="1500", retry_after="2"), 1.5),
        (Raw(429, [{"error": {"message": "quota", "details": [{"retryDelay": "37s"}]}}]), 37),
        (refusal(429, "Rate limit reached. Please try again in 1m2.5s."), 62.5),
        (refusal(429, "Limit 30000, Used 29000, Requested 16000. Please try again in 250ms."), 0.25),
        (refusal(429, "Please retry after 20 seconds."), 20),
    ],
)
def test_it_waits_as_long_as_it_is_told(answer, seconds, waits):
    assert ask(answer, "fine").reply == "fine"
    assert waits == [seconds]


def test_a_rate_limit_with_no_hint_is_waited_out_for_over_a_minute(waits):
    assert isinstance(failure(refusal(429, "slow")), LimitError)
    assert 60 < sum(waits) < 180


def test_passing_faults_leave_the_schema_on_and_a_lasting_one_turns_it_off():
    fault = refusal(500, "Internal Server Error")
    with ScriptedServer(fault, fault, "{}") as server:
        Client(server.settings()).ask("policy", HELLO, schema=Choice)
    assert server.requests == [server.requests[0]] * 3
    with ScriptedServer(lambda request: fault if "response_format" in request else "{}") as server:
        assert Client(server.settings()).ask("policy", HELLO, schema=Choice).reply == "{}"


def test_an_outage_changes_no_later_request():
    with ScriptedServer(refusal(500, "Internal Server Error")) as server:
        client = Client(server.settings())
        with pytest.raises(InputError):
            client.ask("policy", HELLO, schema=Choice)
        server.answers = ["{}"]
        client.ask("policy", HELLO, schema=Choice)
    assert server.requests[-1] == server.requests[0]


def test_a_refused_seed_is_left_out_with_a_warning(caplog):
    with ScriptedServer(refusal(400, 'Unknown name "seed": Cannot find field.'), "fine") as server:
        Client(server.settings(seed=7)).ask("policy", HELLO)
    assert [request.get("seed") for request in server.requests] == [7, None]
    assert "refuses the seed" in caplog.text


def counting(text, **usage):
    return Raw(200, {"choices": [{"message": {"content": text}, "finish_reason": "stop"}], "usage": usage})


def test_thinking_that_only_the_total_counts_is_charged():
    assert ask(counting("go", prompt_tokens=400, completion_tokens=44, total_tokens=1016)).tokens == 1016


@pytest.mark.parametrize(
    ("context", "cut"), [(9999, [False] * 3), (1300, [False, False, True]), (700, [True] * 3)]
)
def test_a_server_that_drops_messages_is_noticed(context, cut, caplog):
    def ollama(request):
        tokens = sum(len(turn["content"].split()) for turn in request["messages"]) * 13 // 10
        return counting("go", prompt_tokens=min(tokens, context))

    turns = [Message(role="user", content="word " * count) for count in (800, 250, 100)]
    with ScriptedServer(ollama) as server:
        client = Client(server.settings())
        assert [client.ask("policy", turns[:end]).prompt_cut for end in (1, 2, 3)] == cut
    assert caplog.text.count("OLLAMA_CONTEXT_LENGTH") == any(cut)


def test_the_time_budget_ends_a_reply_that_comes_a_byte_at_a_time():
    done = threading.Event()
    with pytest.raises(LimitError, match="time budget"):
        ask(Raw(200, " " * 100_000, drip=done), max_seconds=0.3)
    done.set()
