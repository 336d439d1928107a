import json
from collections import defaultdict

import jsonschema
import pytest
import yaml
from slack_bolt.async_app import AsyncApp
from typer.testing import CliRunner

from handlers.cli.main import app
from tests.fake_slack import FakeSlack
from tests.home.steps import LEAVE_QUESTION, SECRET, open_home, open_settings, press
from tests.shared_data import shared_path
from tests.slack.harness import LEAVE, Bot

AGENT_VIEW = "--agent-view"
# What Slack asks for before it delivers these. No call to it shows that they are needed.
SCOPES_FOR_DELIVERY = {"app_mentions:read", "commands"}


def manifest(*options):
    result = CliRunner().invoke(app, ["manifest", *options])
    assert result.exit_code == 0
    return yaml.safe_load(result.stdout)


@pytest.fixture
async def agent_bot(tmp_path):
    async with FakeSlack.from_manifest(manifest(AGENT_VIEW)) as slack:
        bot = await Bot(slack, tmp_path / "data").start()
        yield bot
        await bot.stop()
    assert slack.violations == []


@pytest.mark.parametrize("variant", [(), (AGENT_VIEW,)])
@pytest.mark.parametrize("transport", [(), ("--url", "https://bot.example.com/")])
def test_each_manifest_fits_slacks_schema(variant, transport):
    schema = shared_path("reference/slack-data/manifest.schema.1.0.0.json")
    validator = jsonschema.Draft7Validator(json.loads(schema.read_bytes()))
    printed = manifest(*variant, *transport)

    assert [error.message for error in validator.iter_errors(printed)] == []
    printed["features"]["shortcuts"][0]["name"] *= 3
    assert not validator.is_valid(printed)


def test_the_agent_view_is_opt_in_and_costs_one_scope():
    usual, agent = manifest(), manifest(AGENT_VIEW)

    assert agent["features"].pop("agent_view")
    agent["oauth_config"]["scopes"]["bot"].remove("assistant:write")
    assert agent == usual


async def test_the_manifest_names_exactly_what_the_app_listens_for(bot, monkeypatch):
    registered = defaultdict(set)

    def watch(kind):
        register = getattr(AsyncApp, kind)

        def noting(self, name):
            registered[kind].add(name)
            return register(self, name)

        monkeypatch.setattr(AsyncApp, kind, noting)

    for kind in ("event", "command", "message_shortcut"):
        watch(kind)
    await bot.start()

    printed = manifest()
    events = printed["settings"]["event_subscriptions"]["bot_events"]
    assert registered == {
        "event": {event.partition(".")[0] for event in events},
        "command": {each["command"] for each in printed["features"]["slash_commands"]},
        "message_shortcut": {each["callback_id"] for each in printed["features"]["shortcuts"]},
    }


async def test_every_scope_in_the_manifest_is_needed_and_none_is_missing(agent_bot):
    bot, slack = agent_bot, agent_bot.slack
    rita = slack.add_user("rita", "admin")
    for kind in ("dm", "group_dm", "private", "public"):
        channel = (
            slack.dm_channel(rita) if kind == "dm" else slack.add_channel(kind, [rita], kind=kind)
        )
        parent = slack.add_message(rita, channel, "A thread from before")
        send = slack.say if kind == "dm" else slack.mention
        await send(rita, channel, "help", thread_ts=parent.ts)
    await open_settings(bot, rita, channel)
    await slack.close_modal(rita)
    await slack.open_home(rita, "messages")
    await open_home(bot, rita)
    await press(bot, rita, "Add documents")
    await slack.until(lambda: slack.modal(rita))
    # Only looking for a lost post in someone's DM needs the list of DMs.
    slack.faults.lose_response("chat.postMessage")
    await slack.submit(rita, {"note": "The door code is 4417."})
    await bot.idle()

    await slack.until(lambda: slack.calls("assistant.threads.setSuggestedPrompts"))
    assert slack.scopes_needed | SCOPES_FOR_DELIVERY == slack.scopes


async def test_the_agent_view_suggests_readable_documents_and_shows_a_status(agent_bot):
    bot, slack = agent_bot, agent_bot.slack
    ann, bob = slack.add_user("ann"), slack.add_user("bob")
    await bot.put("leave.md", LEAVE)
    await bot.put("bonus.md", SECRET, f"user:{ann}")

    for user in (ann, bob):
        await slack.open_home(user, "messages")
        await slack.until(lambda user=user: "Leave policy" in slack.seen_by(user))
    prompt = slack.calls("assistant.threads.setSuggestedPrompts")[-1].args["prompts"][0]
    assert "25 days" in (await bot.dm(bob, prompt["message"])).visible_text
    assert "need a date" in (await bot.dm(bob, "leave after:tuesday")).visible_text

    assert "Zebrafund" in slack.seen_by(ann)
    assert "Zebrafund" not in slack.seen_by(bob)
    statuses = [call.args["status"] for call in slack.calls("agents.sessions.setStatus")]
    assert statuses == ["processing", "active"] * 2


async def test_without_the_agent_view_none_of_its_methods_is_called(bot, slack, ann):
    await bot.start()

    assert (await slack.open_home(ann, "messages")).ok
    await bot.dm(ann, LEAVE_QUESTION)

    assert not [call for call in slack.calls() if call.method.startswith(("agents", "assistant"))]
