"""A web site on loopback whose pages a test sets and changes.

async with WebSite() as site:
    url = site.page("/leave", html("Leave", "Leave is 25 days."))
    settings = Settings(allowed_hosts=(site.host,))
"""

import contextlib
import hashlib
from dataclasses import dataclass

from aiohttp import web


def html(title, text, links=()):
    anchors = " ".join(f'<a href="{link}">more</a>' for link in links)
    return (
        f"<!doctype html><html><head><title>{title}</title></head>"
        f"<body><nav>{anchors}</nav><main><h1>{title}</h1><p>{text}</p></main></body></html>"
    )


@dataclass(frozen=True)
class Request:
    path: str
    status: int


class WebSite:
    """It listens on every address of `localhost`, so that name reaches nothing else either."""

    host = "127.0.0.1"

    def __init__(self):
        self.requests = []
        self._handlers = {}

    async def __aenter__(self):
        server = web.Server(self._answer, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, self.host, 0).start()
        self.port = self._runner.addresses[0][1]
        with contextlib.suppress(OSError):
            await web.TCPSite(self._runner, "::1", self.port).start()
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def url(self, path="/"):
        return f"http://{self.host}:{self.port}{path}"

    def page(self, path, body, *, media_type="text/html", status=200, etag=True, headers=None):
        """Serve this at the path from now on, and return its URL."""
        data = body.encode() if isinstance(body, str) else body
        headers = {"Content-Type": media_type, **(headers or {})}
        if etag and status == 200:
            headers["ETag"] = f'"{hashlib.sha256(data).hexdigest()[:16]}"'

        async def answer(request):
            for mine, theirs in (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")):
                if mine in headers and request.headers.get(theirs) == headers[mine]:
                    return web.Response(status=304)
            return web.Response(body=data, status=status, headers=headers)

        return self.handle(path, answer)

    def redirect(self, path, location, status=302):
        return self.page(path, "", status=status, headers={"Location": location})

    def handle(self, path, handler):
        self._handlers[path] = handler
        return self.url(path)

    def remove(self, path):
        del self._handlers[path]

    async def _answer(self, request):
        if handler := self._handlers.get(request.path):
            response = await handler(request)
        else:
            response = web.Response(status=404, text="Not found")
        self.requests.append(Request(request.path_qs, response.status))
        return response
