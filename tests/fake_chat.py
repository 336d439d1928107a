"""A scripted chat-completions server on loopback. It runs in a thread, so it suits any test.

    with FakeChat("Leave is 25 days [1].") as chat:      # queued replies, one a request
        settings = Settings(openai_base_url=chat.url)
        chat.queue(Say("Slowly [1].", delay=2), OUT_OF_QUOTA)
        chat.respond = lambda request: "..."             # used when the queue is empty
        chat.requests[0].user

With nothing scripted it answers 500. Footnote retries a 5xx or a passing 429 once, so set
`respond` for a failure that lasts.
"""

import json
import re
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Request:
    body: dict
    headers: dict

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def user(self):
        return self.body["messages"][-1]["content"]

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def is_rewrite(self):
        return "standalone" in self.system


@dataclass(frozen=True)
class Say:
    """A reply, streamed a word at a time."""

    text: str | tuple
    """Or its pieces: a string is content, a dict is a whole delta, a number is a pause in
    seconds, and a `threading.Event` holds the stream until it is set."""
    delay: float = 0
    finish_reason: str | None = "stop"
    ending: str = "done"
    """`done`, `silence` (the body just ends), `drop`, `stall`, `comments`, `error`, `malformed`."""
    stream: bool = True
    """False answers a streaming request with ordinary JSON."""
    azure: bool = False
    """Adds chunks with no choices and with a null delta."""
    prompt_tokens: int | None = None


@dataclass(frozen=True)
class Fail:
    status: int = 500
    message: str = "The server had an error."
    type: str | None = None
    code: str | None = None
    param: str | None = None
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Raw:
    body: str
    content_type: str = "text/html"


HANG = Say("", delay=3600)
SERVER_ERROR = Fail()
BAD_KEY = Fail(401, "Incorrect API key provided.", code="invalid_api_key")
OUT_OF_QUOTA = Fail(429, "No credit.", "insufficient_quota", "credit_balance_exhausted")
RATE_LIMITED = Fail(429, "Slow down.", code="rate_limit_exceeded", headers={"Retry-After": "0"})
TOO_LONG = Fail(400, "The maximum context length is 4096 tokens.", code="context_length_exceeded")
FILTERED = Fail(400, "The prompt was filtered.", code="content_filter")
HTML = Raw("<html><body>Sign in</body></html>")


def unsupported(param):
    return Fail(
        400, f"Unsupported parameter: '{param}'.", code="unsupported_parameter", param=param
    )


class FakeChat:
    def __init__(self, *replies, respond=None):
        self.requests = []
        self.respond = respond or (lambda request: Fail(500, "No reply was scripted."))
        self._replies = deque(replies)
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.chat = self
        self._thread = threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def queue(self, *replies):
        self._replies.extend(replies)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def _reply_to(self, request):
        self.requests.append(request)
        try:
            reply = self._replies.popleft()
        except IndexError:
            reply = self.respond
        reply = reply(request) if callable(reply) else reply
        return Say(reply) if isinstance(reply, str) else reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_POST(self):
        self.close_connection = True
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/chat/completions":
            return self._fail(Fail(404, "No such route."))
        request = Request(body, {name.lower(): value for name, value in self.headers.items()})
        with suppress(ConnectionError):
            match reply := self.server.chat._reply_to(request):
                case Fail():
                    self._fail(reply)
                case Raw():
                    self._send(200, reply.body, reply.content_type)
                case Say():
                    self._say(reply, request)
        return None

    def _pause(self, seconds):
        if self.server.chat._closing.wait(seconds):
            raise ConnectionError

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in {**headers, "Connection": "close"}.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, status, text, content_type="application/json", headers=None):
        body = text.encode()
        sized = {"Content-Type": content_type, "Content-Length": str(len(body))}
        self._start(status, sized | (headers or {}))
        self.wfile.write(body)

    def _fail(self, fail):
        error = {name: getattr(fail, name) for name in ("message", "type", "code", "param")}
        self._send(fail.status, json.dumps({"error": error}), headers=fail.headers)

    def _say(self, say, request):
        self._pause(say.delay)
        pieces = re.findall(r"\s*\S+|\s+", say.text) if isinstance(say.text, str) else say.text
        read = say.prompt_tokens or len(request.prompt) // 4
        usage = {"prompt_tokens": read, "completion_tokens": len(pieces)}
        if say.stream and request.body.get("stream"):
            self._stream(say, pieces, usage if "stream_options" in request.body else None)
        else:
            message = {"role": "assistant", "content": "".join(pieces)}
            choice = {"index": 0, "message": message, "finish_reason": say.finish_reason}
            self._send(200, json.dumps({"choices": [choice], "usage": usage}))

    def _stream(self, say, pieces, usage):
        self._start(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        if say.azure:
            self._event({"choices": []})
        self._delta({"role": "assistant", "content": None})
        for piece in pieces:
            if isinstance(piece, threading.Event):
                while not piece.is_set():
                    self._pause(0.01)
            elif isinstance(piece, int | float):
                self._pause(piece)
            else:
                self._delta(piece if isinstance(piece, dict) else {"content": piece})
        self._end(say, usage)

    def _end(self, say, usage):
        match say.ending:
            case "done":
                self._delta({}, say.finish_reason)
                if say.azure:
                    self._delta(None)
                if usage:
                    self._event({"choices": [], "usage": usage})
                self._write("data: [DONE]\n\n")
            case "drop":
                return
            case "stall":
                self._pause(3600)
            case "comments":
                while True:
                    self._write(": keep-alive\n\n")
                    self._pause(0.05)
            case "error":
                self._event({"error": {"message": "The model crashed."}})
            case "malformed":
                self._write('data: {"choices": [\n\n')
        self._write("")

    def _delta(self, delta, finish_reason=None):
        self._event({"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]})

    def _event(self, fields):
        self._write(f"data: {json.dumps({'object': 'chat.completion.chunk', **fields})}\n\n")

    def _write(self, text):
        data = text.encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
