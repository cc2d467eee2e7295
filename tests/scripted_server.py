"""A loopback chat server for tests, whose answers follow a script."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from worldgen.llm import ModelSettings


@dataclass
class Raw:
    """A whole HTTP answer. A body that is not text is sent as JSON."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)
    drip: threading.Event | None = None  # until it is set, the body comes a byte at a time


def refusal(status, message, **headers):
    return Raw(status, {"error": {"message": message}}, {k.replace("_", "-"): v for k, v in headers.items()})


def completion(finish_reason="stop", **message):
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish_reason}
    return Raw(200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


class ScriptedServer:
    """Gives its answers in order and then repeats the last.

    An answer is a reply's text, a Raw, or a function from the request's JSON to either.
    """

    def __init__(self, *answers, models=("scripted",)):
        self.answers = list(answers)
        self.models = models
        self.requests = []
        self.paths = []  # of every request, whatever it asked for
        self._lock = threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.script = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def settings(self, **changes):
        return ModelSettings(**{"model": "scripted", "base_url": self.url, "api_key": None, **changes})

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        answer = answer(request) if callable(answer) else answer
        return answer if isinstance(answer, Raw) else completion(content=answer)


class _Handler(BaseHTTPRequestHandler):
    def parse_request(self):
        parsed = super().parse_request()
        self.server.script.paths.append(self.path)
        return parsed

    def do_GET(self):
        self._send(Raw(200, {"object": "list", "data": [{"id": name} for name in self.server.script.models]}))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(self.server.script.answer(request))

    def _send(self, answer):
        body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        try:
            self.send_response(answer.status)
            for name, value in {"Content-Type": "application/json", **answer.headers}.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            while body and answer.drip and not answer.drip.wait(0.05):
                self.wfile.write(body[:1])
                body = body[1:]
            self.wfile.write(body)
        except ConnectionError:  # the client gave up, as some tests intend
            pass

    def log_message(self, *_):
        pass
