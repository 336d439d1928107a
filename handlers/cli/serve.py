"""`serve`, `worker`, and `start`, which is what `make run` runs."""

from __future__ import annotations

import sys
from functools import partial
from typing import TYPE_CHECKING

from bot.access import BROAD_SCOPES, Audience
from bot.errors import BotError
from handlers.cli.chat import converse
from handlers.cli.output import note
from handlers.cli.running import with_engine

if TYPE_CHECKING:
    from bot.engine import Engine
    from bot.settings import Settings

_CONNECTING = """\
No Slack token is set, so this is a chat over Footnote's own docs.
To connect Slack: create an app from manifest.yaml at https://api.slack.com/apps, put its
SLACK_BOT_TOKEN and SLACK_APP_TOKEN in a .env file, and run this again. docs/setup.md has the steps.
"""


def serve() -> None:
    """Serve Slack, over Socket Mode or HTTP."""
    from bot.settings.loading import load_settings

    _serve(load_settings())


def worker() -> None:
    """Do the work that `serve` accepts, to add capacity. It needs REDIS_URL."""
    from bot.settings.loading import load_settings

    settings = load_settings()
    if settings.redis_url is None:
        raise BotError(
            "A worker shares threads and jobs with `serve` through Redis. Set the same REDIS_URL "
            "for both, such as redis://localhost:6379/0."
        )
    if settings.slack_bot_token is None:
        raise BotError("A worker posts its own replies. Give it the SLACK_BOT_TOKEN of `serve`.")
    _serve(settings, worker=True)


def start() -> None:
    """Serve Slack if a token is set. Otherwise chat about Footnote's own docs."""
    from bot.settings.loading import load_settings

    settings = load_settings()
    if settings.slack_bot_token or settings.slack_app_token:
        _serve(settings)
        return
    note(_CONNECTING)
    with_engine(_demonstrate, settings.apart(settings.data / "demo"))


def _serve(settings: Settings, *, worker: bool = False) -> None:
    from handlers.logs import log_to_stderr
    from handlers.slack.credentials import require_credentials

    if not worker:
        require_credentials(settings)
    log_to_stderr(settings.log_level)
    # An ack changes threads several times, and by default would wait 5 ms at each for an import.
    sys.setswitchinterval(0.001)
    from handlers.slack.server import serve_until_stopped

    with_engine(partial(serve_until_stopped, worker=worker), settings)


async def _demonstrate(engine: Engine) -> None:
    from bot.library.intake import terminal_addition
    from handlers.packaged import packaged

    note("Reading the docs. The first start also downloads the models.")
    addition = terminal_addition(None, engine.settings)
    for name in ("README.md", "docs"):
        source = engine.sources.from_terminal(str(packaged(name)))
        async for receipt in engine.adder.add(source, addition):
            if receipt.error:
                note(f"{receipt.source}: {receipt.error}")
    await engine.warm_up()
    note("Try: Who may read a document that is added in a private channel?")
    await converse(engine, Audience(BROAD_SCOPES))
