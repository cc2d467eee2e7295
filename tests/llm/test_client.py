import pickle
import threading
import time
from email.utils import formatdate

import pytest
from pydantic import BaseModel

from scripted_server import Raw, ScriptedServer, completion, refusal
from worldgen.errors import InputError, LimitError
from worldgen.llm import Client, ContextOverflow, ModelSettings, UnusableReply, parse_reply
from worldgen.llm.completion import MAX_REPLY_CHARACTERS
from worldgen.runs import start_run
from worldgen.runs.events import Message, Started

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


def refusing(option, status, message, otherwise="fine"):
    return lambda request: refusal(status, message) if option in request else otherwise


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        ("temperature", "Unsupported value: 'temperature' does not support 0.2 with this model."),
    ],
)
def test_a_refused_option_is_given_up_for_good_and_the_limit_on_the_reply_stays(option, message):
    with ScriptedServer(refusing(option, 400, message)) as server:
        client = Client(server.settings())
        assert [client.ask("policy", HELLO, max_tokens=7).reply for _ in range(2)] == ["fine", "fine"]
    assert [option in request for request in server.requests] == [True, False, False]
    assert 7 in server.requests[-1].values()


def test_a_server_that_ignores_the_newer_name_gets_the_older():
    assert ask(lambda request: "x" * request.get("max_tokens", 999), max_reply_tokens=5).reply == "xxxxx"


def test_a_reply_that_ignores_every_limit_is_cut_here():
    call = ask("x" * (MAX_REPLY_CHARACTERS + 9))
    assert (len(call.reply), call.cut_off) == (MAX_REPLY_CHARACTERS, True)


def test_a_limit_that_does_not_fit_in_the_context_is_dropped():
    message = "maximum context length is 4096 tokens (9 in the messages, 16000 in the completion)"

    def answer(request):
        return refusal(400, message) if any(name.startswith("max_") for name in request) else "fine"

    assert ask(answer).reply == "fine"


def tool_call(arguments):
    return completion(content=None, tool_calls=[{"function": {"name": "answer", "arguments": arguments}}])


@pytest.mark.parametrize("complaint", [refusal(400, "cannot"), refusal(500, "cannot build the grammar")])
@pytest.mark.parametrize(
    "fallback",
    [
        tool_call('{"action": "go"}'),
        tool_call({"action": "go"}),
        'Tools? Anyway: {"action": "go"}',
        lambda request: refusal(500, "tools need --jinja") if "tools" in request else '{"action": "go"}',
    ],
    ids=["tool", "arguments as an object", "tools ignored", "tools refused"],
)
def test_a_refused_schema_falls_back_on_a_tool_and_then_on_plain_text(complaint, fallback):
    with ScriptedServer(complaint, fallback) as server:
        call = Client(server.settings()).ask("policy", HELLO, schema=Choice)
    assert parse_reply(call.reply, Choice).action == "go"
    assert "response_format" in server.requests[0]
    assert "tools" in server.requests[1]


@pytest.mark.parametrize("reply", ["go north", '{"action": 3}', '{"action": "g', "[" * 50_000])
def test_a_schema_that_was_accepted_and_not_enforced_is_enforced_here(reply):
    with pytest.raises(UnusableReply):
        parse_reply(ask(reply).reply, Choice)


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ({"content": None, "reasoning_content": "go"}, "go"),
        ({"content": "", "reasoning": "go"}, "go"),
        ({"content": "go", "reasoning_content": "stay?"}, "go"),
        ({"content": "stay?</think>\ngo"}, "go"),
        ({"content": "<think>stay?</think>go"}, "go"),
        ({"content": "<think>stay? or"}, ""),
        ({"content": [{"type": "thinking", "thinking": []}, {"type": "text", "text": "go"}]}, "go"),
        ({"content": None}, ""),
    ],
)
def test_the_answer_is_found_wherever_the_server_put_it(message, reply):
    assert ask(completion(**message)).reply == reply


def test_a_cut_off_reply_is_marked_and_missing_usage_is_estimated():
    call = ask(Raw(200, {"choices": [{"message": {"content": "x" * 40}, "finish_reason": "length"}]}))
    assert (call.cut_off, call.completion_tokens) == (True, 10)


@pytest.mark.parametrize(
    "answer",
    [
        refusal(400, "request (5000 tokens) exceeds the available context size (4096 tokens)"),
        refusal(
            400,
            "This model's maximum context length is 8192 tokens (9000 in the messages, 5 in the completion)",
        ),
        Raw(400, {"error": {"message": "Too much.", "code": "context_length_exceeded"}}),
        refusal(500, "prompt is too long: 210000 tokens > 200000 maximum"),
    ],
)
def test_context_overflow_has_its_own_error(answer, waits):
    with pytest.raises(ContextOverflow):
        ask(answer)
    assert not waits


@pytest.mark.parametrize("body", ["<html>a web page</html>", {"choices": []}, {"error": "no"}, [1]])
def test_an_answer_that_is_no_completion_is_named_as_such(body):
    with pytest.raises(InputError, match="did not answer with a chat completion"):
        ask(Raw(200, body))


def test_retries_honour_retry_after_and_otherwise_back_off(waits):
    past = formatdate(0, usegmt=True)
    answers = refusal(429, "slow", Retry_After="7"), refusal(503, "busy"), refusal(429, "", Retry_After=past)
    assert ask(*answers, "fine").reply == "fine"
    assert waits == [7, 1, 0]


@pytest.mark.parametrize(
    ("answer", "error", "cause", "requests"),
    [
        (refusal(503, "busy"), InputError, "503: busy", 4),
        (refusal(429, "quota", Retry_After="86400"), LimitError, "quota", 1),
        (refusal(401, "bad key sk-secret"), InputError, r"bad key \[key\]; check OPENAI_API_KEY", 1),
        (refusal(404, "no such model"), InputError, "--model", 1),
    ],
)
def test_retries_are_bounded_and_the_error_names_the_cause(answer, error, cause, requests):
    with ScriptedServer(answer) as server, pytest.raises(error, match=cause):
        Client(server.settings(api_key="sk-secret")).ask("policy", HELLO)
    assert len(server.requests) == requests


@pytest.mark.parametrize("model", ["named", None])
def test_an_unreachable_server_is_named_without_its_password(model):
    with ScriptedServer("") as server:
        settings = server.settings(model=model, base_url=server.url.replace("//", "//me:hunter2@"))
    with pytest.raises(InputError, match=f"cannot reach the model server at {server.url} "):
        Client(settings).ask("policy", HELLO)


@pytest.mark.parametrize("budget", [{"max_calls": 2}, {"max_tokens": 200}])
def test_a_budget_is_checked_before_each_call(budget):
    with ScriptedServer("fine") as server, pytest.raises(LimitError, match="budget"):
        client = Client(server.settings(**budget))
        for _ in range(3):
            client.ask("policy", HELLO)
    assert len(server.requests) == 2


def test_the_time_budget_ends_a_call_that_hangs():
    done = threading.Event()
    with pytest.raises(LimitError, match="time budget"):
        ask(lambda request: str(done.wait(60)), max_seconds=0.3)
    done.set()


def test_the_cache_answers_only_the_same_request(tmp_path):
    with ScriptedServer("first", "second", "third") as server:
        same, other = server.settings(cache=tmp_path), server.settings(cache=tmp_path, model="other")
        replies = [Client(settings).ask("policy", HELLO).reply for settings in (same, same, other)]
        assert replies == ["first", "first", "second"]
        for entry in tmp_path.iterdir():
            entry.write_text("{")
        assert Client(same).ask("policy", HELLO).reply == "third"


def test_a_prompt_asked_again_by_one_client_is_not_given_the_reply_that_failed(tmp_path):
    with ScriptedServer("bad", "good", "unused") as server:
        for _ in range(2):
            client = Client(server.settings(cache=tmp_path))
            assert [client.ask("policy", HELLO).reply for _ in range(2)] == ["bad", "good"]


def test_a_replay_needs_no_server_and_outlives_a_new_wording(tmp_path):
    start_run(tmp_path, Started(kind="generate")).append(ask("recorded"))
    client, reworded = Client(ModelSettings(replay=tmp_path)), [Message(role="user", content="hi")]
    call = client.ask("policy", reworded)
    assert (call.reply, call.messages) == ("recorded", reworded)
    with pytest.raises(InputError, match="no further reply"):
        client.ask("policy", reworded)


def test_the_model_must_be_named_if_the_server_has_several():
    with ScriptedServer("", models=("a", "b")) as server, pytest.raises(InputError, match="has a, b"):
        Client(server.settings(model=None)).ask("policy", HELLO)


@pytest.mark.parametrize("address", ["localhost:8080", "http://", "http://[", "http://127.0.0.1:port/v1"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(InputError, match="OPENAI_BASE_URL"):
        ModelSettings("m", base_url=address).require()


def test_settings_go_to_worker_processes_and_never_show_the_key():
    settings = ModelSettings("m", api_key="sk-secret")
    assert pickle.loads(pickle.dumps(settings)) == settings
    assert "secret" not in repr(settings)
