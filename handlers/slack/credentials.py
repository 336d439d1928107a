"""Checking the tokens, and learning from them who the bot is."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import yaml

from bot.errors import BotError
from bot.settings import Settings
from handlers.packaged import packaged
from handlers.slack.api import (
    BadTokenError,
    SlackApi,
    SlackRefusedError,
    SlackUnavailableError,
    open_session,
)

_NO_BOT_TOKEN = (
    "SLACK_BOT_TOKEN is not set. Create an app from the manifest (`footnote manifest`) at "
    "https://api.slack.com/apps, install it, and copy its Bot User OAuth Token (xoxb-…) "
    "from OAuth & Permissions."
)
_NO_TRANSPORT = (
    "Set SLACK_APP_TOKEN (xapp-…) for Socket Mode, or SLACK_SIGNING_SECRET for HTTP. "
    "Both are on the app's Basic Information page."
)


class SlackUnreachableError(BotError):
    """The tokens may well be right."""


@dataclass(frozen=True, slots=True)
class Identity:
    user_id: str
    bot_id: str
    team_id: str
    team_name: str
    enterprise_id: str | None
    missing_scopes: tuple[str, ...]
    agent_view: bool
    """Whether the app was installed from the manifest's agent variant."""


def require_credentials(settings: Settings) -> str:
    """The bot's token, if all that serving needs is set."""
    if settings.slack_bot_token is None:
        raise BotError(_NO_BOT_TOKEN)
    if settings.slack_app_token is None and settings.slack_signing_secret is None:
        raise BotError(_NO_TRANSPORT)
    return settings.slack_bot_token.get_secret_value()


async def identify(api: SlackApi) -> Identity:
    advice = "Copy the Bot User OAuth Token (xoxb-…) from OAuth & Permissions again."
    with _explained("SLACK_BOT_TOKEN", advice):
        response = await api.request("auth.test")
    if str(api.client.token).startswith("xoxp-"):
        raise BotError("SLACK_BOT_TOKEN is a person's token. Use the bot's, which starts xoxb-.")
    headers = {name.lower(): value for name, value in response.headers.items()}
    granted = headers.get("x-oauth-scopes", "").replace(" ", "").split(",")
    manifest = yaml.safe_load(packaged("manifest.yaml").read_bytes())
    needed = manifest["oauth_config"]["scopes"]["bot"] if "x-oauth-scopes" in headers else []
    return Identity(
        user_id=response["user_id"],
        bot_id=response.get("bot_id") or "",
        team_id=response["team_id"],
        team_name=response.get("team") or response["team_id"],
        enterprise_id=response.get("enterprise_id"),
        missing_scopes=tuple(scope for scope in needed if scope not in granted),
        agent_view="assistant:write" in granted,
    )


def scope_advice(identity: Identity) -> str:
    return (
        f"The app lacks the scopes {', '.join(identity.missing_scopes)}. "
        "Add them under OAuth & Permissions, then reinstall the app."
    )


async def check_bot_token(settings: Settings) -> str:
    if settings.slack_bot_token is None:
        raise BotError(_NO_BOT_TOKEN)
    async with open_session() as session:
        token = settings.slack_bot_token.get_secret_value()
        identity = await identify(SlackApi(token, settings.slack_api_url, session))
    if identity.missing_scopes:
        raise BotError(scope_advice(identity))
    return f"installed in {identity.team_name}, with every scope that it needs"


async def check_app_token(settings: Settings) -> str:
    """Names the transport. Once serving, a bad token would only be logged and tried again."""
    if settings.slack_app_token is None:
        if settings.slack_signing_secret is None:
            raise BotError(_NO_TRANSPORT)
        return f"HTTP, on port {settings.port}"
    async with open_session() as session:
        token = settings.slack_app_token.get_secret_value()
        advice = "Under Basic Information, generate an app-level token with connections:write."
        with _explained("SLACK_APP_TOKEN", advice):
            await SlackApi(token, settings.slack_api_url, session).request("apps.connections.open")
    return "Socket Mode"


@contextmanager
def _explained(variable: str, advice: str) -> Iterator[None]:
    try:
        yield
    except (BadTokenError, SlackRefusedError) as error:
        raise BotError(f"Slack didn't accept {variable} ({error.code}). {advice}") from None
    except SlackUnavailableError as error:
        raise SlackUnreachableError(
            f"I couldn't reach Slack to check {variable} ({error.code}). "
            "Check the network, any proxy, and SLACK_API_URL if you have set it."
        ) from None
