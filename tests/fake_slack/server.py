"""The HTTP server that puts the stand-in's parts together."""

import copy
import json
import socket
import time
from dataclasses import dataclass, field

from aiohttp import web

from tests.fake_slack.delivery import Delivery
from tests.fake_slack.faults import Fault, Faults, RateTiers
from tests.fake_slack.interactions import Interactions
from tests.fake_slack.model import APP_TOKEN, BOT_TOKEN, KINDS, SIGNING_SECRET, RefusedError
from tests.fake_slack.people import People
from tests.fake_slack.reading import Reading
from tests.fake_slack.web_api import METHODS
from tests.fake_slack.workspace import Workspace

JSON_ARGUMENTS = {"blocks", "attachments", "metadata", "view", "prompts"}
FLAG_PREFIXES = ("include_", "inclusive", "unfurl_", "link_names", "mrkdwn", "exclude_")
ALL_SCOPES = {
    "app_mentions:read",
    "commands",
    *(scope for _, scope in METHODS.values() if scope),
    *(f"{prefix}:{right}" for _, prefix, _ in KINDS.values() for right in ("read", "history")),
}
SIGN_IN_PAGE = "<!DOCTYPE html><html><title>Slack</title><h1>Sign in to your workspace</h1></html>"


@dataclass
class Call:
    method: str
    args: dict
    error: str | None = None
    at: float = field(default_factory=time.monotonic, compare=False)


@dataclass(frozen=True)
class Download:
    file: str
    token: str | None
    elsewhere: bool


class FakeSlack(Workspace, Delivery, People, Interactions, Reading):
    """With no `scopes` all are granted, and with no `events` all are delivered.

    `rate_window_seconds` turns the rate tiers on: 60 is Slack's pace, and less is faster.
    """

    def __init__(self, *, scopes=None, events=None, rate_window_seconds=None):
        Workspace.__init__(self, scopes)
        Delivery.__init__(self, events)
        self.rate_window_seconds = rate_window_seconds
        self.faults = Faults()
        self._tiers = RateTiers()

    @classmethod
    def from_manifest(cls, manifest, **options):
        """Grant exactly the scopes and events of a parsed manifest."""
        events = manifest["settings"]["event_subscriptions"]["bot_events"]
        return cls(scopes=manifest["oauth_config"]["scopes"]["bot"], events=events, **options)

    @property
    def api_url(self):
        return f"{self.url}/api/"

    def environment(self, *, socket_mode=False):
        """The variables that point an app at this server."""
        variables = {"SLACK_API_URL": self.api_url, "SLACK_BOT_TOKEN": BOT_TOKEN}
        if socket_mode:
            return variables | {"SLACK_APP_TOKEN": APP_TOKEN}
        return variables | {"SLACK_SIGNING_SECRET": SIGNING_SECRET}

    async def __aenter__(self):
        app = web.Application(client_max_size=2**24)
        app.router.add_route("*", "/api/{method}", self._serve_api)
        app.router.add_post("/respond/{key}", self._serve_response_url)
        app.router.add_get("/files/{file}/{name}", self._serve_file)
        app.router.add_get("/socket", self.sockets.accept)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        listener = socket.create_server(("127.0.0.1", 0))
        await web.SockSite(self._runner, listener, backlog=1024).start()
        port = listener.getsockname()[1]
        self.url, self.elsewhere_url = f"http://127.0.0.1:{port}", f"http://localhost:{port}"
        self._start_delivery()
        return self

    async def __aexit__(self, *_):
        await self._stop_delivery()
        await self._runner.cleanup()

    async def _serve_api(self, request):
        name, args = request.match_info["method"], await _arguments(request)
        token = args.pop("token", None) or _bearer(request)

        def carry_out():
            if name not in METHODS:
                raise RefusedError("unknown_method", ["the stand-in has no such method"])
            _check_token(name, token)
            function, scope = METHODS[name]
            if scope:
                self.need_scope(scope)
            return function(self, args)

        response = await self._answer(request, name, args, carry_out)
        if token == BOT_TOKEN:
            granted = ALL_SCOPES if self.scopes is None else self.scopes
            response.headers["x-oauth-scopes"] = ",".join(sorted(granted))
        return response

    async def _serve_response_url(self, request):
        key, body = request.match_info["key"], await request.json()
        return await self._answer(
            request, "response_url", body, lambda: self.use_response_url(key, body)
        )

    async def _answer(self, request, name, args, carry_out):
        call = Call(name, copy.deepcopy(args))
        fault = self._rate_limit(call) or self.faults.take(name)
        await fault.wait()
        self.call_log.append(call)
        status = fault.status
        try:
            if fault.error:
                raise RefusedError(fault.error)
            body = {"ok": True, **carry_out()}
        except RefusedError as refusal:
            call.error = refusal.code
            self.note_breaches(name, refusal)
            body = {"ok": False, "error": refusal.code, **refusal.extra}
            if refusal.breaches:
                body["response_metadata"] = {"messages": refusal.breaches}
            if name == "response_url" and status == 200:
                status = 404 if refusal.code.endswith("_url") else 400
        return _spoil(request, fault, web.json_response(body, status=status))

    def _rate_limit(self, call):
        window = self.rate_window_seconds
        channel = call.args.get("channel")
        if window and (wait := self._tiers.seconds_to_wait(call.method, channel, window)):
            return Fault(error="ratelimited", status=429, retry_after=wait)
        return None

    async def _serve_file(self, request):
        file, token = self.files.get(request.match_info["file"]), _bearer(request)
        elsewhere = request.url.host == "localhost"
        self.downloads.append(Download(request.match_info["file"], token, elsewhere))
        fault = self.faults.take("download")
        await fault.wait()
        if fault.loses_response or fault.status != 200:
            return _spoil(request, fault, web.Response(status=fault.status))
        if file is None or file.deleted:
            raise web.HTTPNotFound
        if not elsewhere:
            self.scopes_needed.add("files:read")
            may_read = self.scopes is None or "files:read" in self.scopes
            if token != BOT_TOKEN or not may_read or fault.error:
                return web.Response(text=SIGN_IN_PAGE, content_type="text/html")
            if file.redirects:
                raise web.HTTPFound(self.elsewhere_url + request.raw_path)
        return web.Response(body=file.data, headers={"Content-Type": file.mimetype})


async def _arguments(request):
    args = dict(request.query)
    if request.content_type == "application/json":
        args |= json.loads(await request.text() or "{}")
    else:
        args |= await request.post()
    for name, value in args.items():
        if isinstance(value, str) and name in JSON_ARGUMENTS:
            args[name] = json.loads(value)
        elif isinstance(value, str) and name.startswith(FLAG_PREFIXES):
            args[name] = value.lower() in ("1", "true")
    return {name: value for name, value in args.items() if value is not None}


def _bearer(request):
    return request.headers.get("Authorization", "").removeprefix("Bearer ") or None


def _check_token(method, token):
    if token is None:
        raise RefusedError("not_authed")
    if token not in (BOT_TOKEN, APP_TOKEN):
        raise RefusedError("invalid_auth")
    if (token == APP_TOKEN) != (method == "apps.connections.open"):
        raise RefusedError("not_allowed_token_type")


def _spoil(request, fault, response):
    if fault.status >= 500:
        return web.Response(status=fault.status, text="<h1>Error</h1>", content_type="text/html")
    if fault.status == 429:
        response.headers["Retry-After"] = str(fault.retry_after)
    if fault.loses_response and request.transport:
        request.transport.abort()
    return response
