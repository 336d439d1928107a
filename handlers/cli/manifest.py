"""`manifest`."""

from typing import Annotated

import typer

from handlers.cli.arguments import wrong_usage
from handlers.cli.output import note, say
from handlers.packaged import packaged


def manifest(
    url: Annotated[
        str | None,
        typer.Option(help="Where Slack reaches Footnote over HTTP, in place of Socket Mode."),
    ] = None,
    agent_view: Annotated[
        bool,
        typer.Option(
            "--agent-view", help="Turn on Slack's agent view. Guests can then not use the app."
        ),
    ] = False,
) -> None:
    """Print the manifest that creates the Slack app."""
    import yaml

    app = yaml.safe_load(packaged("manifest.yaml").read_bytes())
    if url is not None:
        if not url.startswith("https://"):
            raise wrong_usage("Slack needs an https:// address, such as https://bot.example.com.")
        endpoint = url.rstrip("/").removesuffix("/slack/events") + "/slack/events"
        app["settings"]["socket_mode_enabled"] = False
        app["settings"]["event_subscriptions"]["request_url"] = endpoint
        app["settings"]["interactivity"]["request_url"] = endpoint
        app["features"]["slash_commands"][0]["url"] = endpoint
    if agent_view:
        description = app["display_information"]["description"]
        app["features"]["agent_view"] = {"agent_description": description}
        app["oauth_config"]["scopes"]["bot"].append("assistant:write")
        note("Slack doesn't let guests use an app that has the agent view.")
    say(yaml.safe_dump(app, sort_keys=False, width=200).rstrip())
