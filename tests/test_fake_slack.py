"""The stand-ins refuse, record and deliver as the real things do."""

import asyncio
import socket

import aiohttp
import pytest
import redis
from aiohttp import web
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.webhook.async_client import AsyncWebhookClient

from tests.fake_slack import APP_TOKEN, BOT_TOKEN, BOT_USER, SIGNING_SECRET, FakeSlack
from tests.redis_server import RedisServer


def plain(text):
    return {"type": "plain_text", "text": text}


def section(text, **options):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, **options}}


def button(label="Flag", **options):
    return {"type": "button", "action_id": "flag", "text": plain(label), **options}


def actions(*elements):
    return {"type": "actions", "elements": [*elements]}


def field(block_id, kind, **options):
    element = {"type": kind, "action_id": "it", **options}
    return {"type": "input", "block_id": block_id, "label": plain("Label"), "element": element}


OPTION = {"text": plain("Wrong"), "value": "wrong"}
FORM = {
    "type": "modal",
    "callback_id": "why",
    "title": plain("Why?"),
    "submit": plain("Send"),
    "blocks": [
        field("note", "plain_text_input"),
        field("reason", "static_select", options=[OPTION], initial_option=OPTION),
        field("proof", "file_input") | {"optional": True},
    ],
}


@pytest.fixture
async def slack():
    async with FakeSlack() as server:
        yield server


@pytest.fixture
def client(slack):
    return AsyncWebClient(BOT_TOKEN, base_url=slack.api_url, retry_handlers=[])


@pytest.fixture
def ann(slack):
    return slack.add_user("ann")


@pytest.fixture
def general(slack, ann):
    return slack.add_channel("general", [ann])


def tiny_app(client, received):
    app = AsyncApp(client=client, signing_secret=SIGNING_SECRET)

    @app.event("app_mention")
    async def reply(event, say):
        await say("Nine", blocks=[section("At nine"), actions(button())], thread_ts=event["ts"])

    @app.event({"type": "message"})
    @app.event("member_left_channel")
    async def note(event):
        received.append(event)

    @app.event("app_home_opened")
    async def publish(event):
        view = {"type": "home", "blocks": [actions(button("Add"))]}
        await client.views_publish(user_id=event["user"], view=view)

    @app.command("/footnote")
    async def echo(ack, command):
        received.append(command)
        await ack(command["text"])

    @app.action("flag")
    @app.shortcut("save")
    async def hand_over(ack, body):
        received.append(body)
        await ack()

    @app.view("why")
    async def check(ack, view):
        received.append(view["state"]["values"])
        if view["state"]["values"]["note"]["it"]["value"] == "?":
            await ack(response_action="errors", errors={"note": "Say more"})
        else:
            await ack()

    return app


@pytest.fixture(params=["http", "socket"])
async def received(request, slack, client):
    bolt = tiny_app(client, payloads := [])
    if request.param == "http":
        runner = web.AppRunner(bolt.web_app(), access_log=None)
        await runner.setup()
        listener = socket.create_server(("127.0.0.1", 0))
        await web.SockSite(runner, listener).start()
        slack.deliver_to(f"http://127.0.0.1:{listener.getsockname()[1]}")
        close = runner.cleanup
    else:
        handler = AsyncSocketModeHandler(bolt, APP_TOKEN, ping_interval=0.1)
        await handler.connect_async()
        close = handler.close_async
    yield payloads
    await close()


async def error_of(call):
    with pytest.raises(SlackApiError) as raised:
        await call
    return raised.value.response["error"]


async def test_a_person_can_mention_click_and_submit(slack, client, received, ann, general):
    asked = await slack.mention(ann, general, "When?")
    [reply] = await slack.until(lambda: slack.replies(general, asked.ts))
    assert (asked.status, reply.visible_text, reply.buttons) == (200, "At nine\nFlag", ["Flag"])
    await slack.until(lambda: [event for event in received if event["ts"] == asked.ts])

    await slack.click(ann, "flag")
    trigger = received[-1]["trigger_id"]
    await client.views_open(trigger_id=trigger, view=FORM)
    again = client.views_open(trigger_id=trigger, view=FORM)
    assert await error_of(again) == "exchanged_trigger_id"

    await slack.submit(ann, {"note": "?"})
    assert slack.modal(ann).errors == {"note": "Say more"}
    await slack.submit(ann, {"note": "Ten", "proof": [slack.add_file("hours.txt", "Ten")]})
    assert slack.modal(ann) is None
    assert received[-1]["reason"]["it"]["selected_option"] == OPTION
    assert received[-1]["proof"]["it"]["files"][0]["name"] == "hours.txt"


async def test_commands_shortcuts_and_home_reach_the_app(slack, client, received, ann, general):
    await slack.command(ann, general, "add https://a.example/?x&y #general @ann <b>")
    escaped = f"add <https://a.example/?x&amp;y> <#{general}|general> <@{ann}|ann> &lt;b&gt;"
    assert [message.text for message in slack.ephemerals(ann)] == [escaped]

    await slack.shortcut(ann, "save", general, slack.add_message(ann, general, "Keep").ts)
    assert received[-1]["message"]["text"] == "Keep"
    slack.trigger_seconds = 0
    late = client.views_open(trigger_id=received[-1]["trigger_id"], view=FORM)
    assert await error_of(late) == "expired_trigger_id"

    await slack.open_home(ann)
    await slack.until(lambda: slack.home(ann))
    await slack.click(ann, "Add")
    assert received[-1]["view"]["type"] == "home"


async def test_only_subscribed_events_arrive(slack, received, ann, general):
    slack.events = {"message.im", "member_left_channel"}
    assert not (await slack.say(ann, general, "Hello")).sent
    sent = await slack.dm(ann, "Hello", retries=1)
    await slack.edit(sent.channel, sent.ts, "Hi")
    await slack.delete(sent.channel, sent.ts)
    await slack.leave(ann, general, silent=True)
    await slack.join(ann, general)
    await slack.leave(ann, general)
    await slack.until(lambda: len(received) == 5)
    kinds = [event.get("subtype", event["type"]) for event in received]
    assert kinds == [*["message"] * 2, "message_changed", "message_deleted", "member_left_channel"]


async def test_a_response_url_overwrites_and_runs_out(slack, client, received, ann, general):
    await client.chat_postMessage(channel=general, text="Old", blocks=[actions(button())])
    await slack.click(ann, "flag")
    webhook = AsyncWebhookClient(received[-1]["response_url"])
    await webhook.send(text="Private", replace_original=False)
    statuses = [(await webhook.send(text="New")).status_code for _ in range(5)]
    assert statuses == [200, 200, 200, 200, 404]
    assert [message.visible_text for message in slack.bot_messages()] == ["New"]
    assert [message.text for message in slack.ephemerals(ann)] == ["Private"]


async def test_an_event_sent_while_the_socket_is_down_comes_again(slack, client, ann, general):
    slack.retry_delays = [0.1] * 50
    handler = AsyncSocketModeHandler(tiny_app(client, []), APP_TOKEN, ping_interval=0.05)
    await handler.connect_async()
    try:
        slack.sockets.drop()
        asked = await slack.mention(ann, general, "When?", twin=None)
        assert not asked.ok
        await slack.until(lambda: slack.replies(general, asked.ts))
        connections = len(slack.calls("apps.connections.open"))
        slack.sockets.answer_pings = False
        await slack.until(lambda: len(slack.calls("apps.connections.open")) > connections)
        slack.sockets.answer_pings = True
    finally:
        await handler.close_async()


@pytest.mark.parametrize(
    ("build", "limit", "error"),
    [
        (lambda n: [section("x")] * n, 50, "invalid_blocks"),
        (lambda n: [section("x" * n)], 3000, "invalid_blocks"),
        (lambda n: [section("x" * (1 - n))], 0, "invalid_blocks"),
        (lambda n: [section("x" * 3000)] * n, 4, "msg_blocks_too_long"),
        (lambda n: [{"type": "section", "fields": [plain("x" * n)]}], 2000, "invalid_blocks"),
        (lambda n: [{"type": "header", "text": plain("x" * n)}], 150, "invalid_blocks"),
        (lambda n: [{"type": "context", "elements": [plain("x")] * n}], 10, "invalid_blocks"),
        (lambda n: [{"type": "markdown", "text": "x" * n}] * 2, 6000, "invalid_blocks"),
        (lambda n: [{"type": "markdown", "text": "# Title\nText\n" * n}], 25, "invalid_blocks"),
        (lambda n: [actions(button("x" * n))], 75, "invalid_blocks"),
        (lambda n: [actions(button(value="x" * n))], 2000, "invalid_blocks"),
        (lambda n: [actions(*[button()] * n)], 1, "invalid_blocks"),
    ],
)
async def test_blocks_pass_at_a_limit_and_fail_past_it(slack, client, general, build, limit, error):
    await client.chat_postMessage(channel=general, text="x", blocks=build(limit))
    assert slack.violations == []
    over = client.chat_postMessage(channel=general, text="x", blocks=build(limit + 1))
    assert await error_of(over) == error
    assert slack.violations and len(slack.bot_messages()) == 1


async def test_an_edit_holds_less_text_than_a_post(client, general):
    posted = await client.chat_postMessage(channel=general, text="x" * 4001)
    edit = client.chat_update(channel=general, ts=posted["ts"], text="x" * 4001)
    assert await error_of(edit) == "msg_too_long"


async def test_tokens_scopes_and_membership_are_checked(slack, client, ann, general):
    slack.scopes = {"chat:write"}
    assert (await client.auth_test()).headers["x-oauth-scopes"] == "chat:write"
    assert await error_of(client.auth_test(token="xoxb-wrong")) == "invalid_auth"
    assert await error_of(client.users_info(user=ann)) == "missing_scope"
    for kind, error in [("public", "not_in_channel"), ("private", "channel_not_found")]:
        channel = slack.add_channel(kind, [ann], kind=kind, bot=False)
        assert await error_of(client.chat_postMessage(channel=channel, text="x")) == error
    whisper = client.chat_postEphemeral(channel=general, user=slack.add_user("bo"), text="x")
    assert await error_of(whisper) == "user_not_in_channel"
    assert slack.scopes_needed == {"chat:write", "users:read"}


async def test_an_ephemeral_reply_shows_only_in_a_thread_that_exists(slack, client, ann, general):
    ts = slack.add_message(ann, general, "When?").ts
    await client.chat_postEphemeral(channel=general, user=ann, thread_ts=ts, text="Lost")
    await client.chat_postMessage(channel=general, thread_ts=ts, text="Working")
    await client.chat_postEphemeral(channel=general, user=ann, thread_ts=ts, text="Shown")
    assert [message.text for message in slack.ephemerals(ann)] == ["Shown"]


async def test_a_thread_comes_in_pages_with_metadata_on_request(slack, client, ann, general):
    slack.page_size = 2
    ts = slack.add_message(ann, general, "0").ts
    metadata = {"event_type": "answer", "event_payload": {"id": "1"}}
    for text in "1234":
        await client.chat_postMessage(channel=general, thread_ts=ts, text=text, metadata=metadata)
    first = await client.conversations_replies(channel=general, ts=ts)
    assert "metadata" not in first["messages"][1]
    pages = await client.conversations_replies(channel=general, ts=ts, include_all_metadata=True)
    found = [page["messages"] async for page in pages]
    assert ["".join(message["text"] for message in page) for page in found] == ["01", "23", "4"]
    assert found[-1][0]["metadata"] == metadata


async def test_live_text_is_recorded_and_neutralised_text_is_not(slack, client, general):
    quiet = {"unfurl_links": False, "unfurl_media": False}
    safe = [section("@here &lt;!channel&gt; https://a.example", verbatim=True)]
    await client.chat_postMessage(channel=general, text="@here", blocks=safe, **quiet)
    assert slack.pings == slack.unfurls == []
    live = [section("@here https://a.example")]
    await client.chat_postMessage(channel=general, text="<@U1>", blocks=live, unfurl_links=False)
    assert (slack.pings, slack.unfurls) == (["<@U1>", "@here"], ["https://a.example"])


async def test_what_a_person_could_see_follows_their_access(slack, client, ann, general):
    guest, bo = slack.add_user("gil", "guest"), slack.add_user("bo")
    posted = await client.chat_postMessage(channel=general, text="draft")
    await client.chat_update(channel=general, ts=posted["ts"], text="final")
    await client.chat_postMessage(channel=ann, text="secret")
    assert slack.seen_by(ann) == "draft\nfinal\nsecret"
    assert (slack.seen_by(bo), slack.seen_by(guest)) == ("draft\nfinal", "")
    await slack.join(guest, general, silent=True)
    assert slack.seen_by(guest) == "final"


async def test_a_download_needs_the_token_and_says_who_got_it(slack, client):
    async def fetch(token, **options):
        file = (await client.files_info(file=slack.add_file("a.txt", "Nine", **options)))["file"]
        headers = {"Authorization": f"Bearer {token}"}
        async with aiohttp.request("GET", file["url_private"], headers=headers) as response:
            return response.status, await response.text()

    assert await fetch(BOT_TOKEN) == (200, "Nine")
    status, page = await fetch("xoxb-wrong")
    assert (status, "Sign in" in page) == (200, True)
    await fetch(BOT_TOKEN, mode="external")
    assert [each.token for each in slack.downloads if each.elsewhere] == [BOT_TOKEN]


async def test_faults_hit_the_next_calls_only(slack, client, general):
    slack.faults.fail("chat.postMessage", status=429, retry_after=7)
    slack.faults.fail("chat.postMessage", status=503)
    slack.faults.lose_response("chat.postMessage")
    with pytest.raises(SlackApiError) as limited:
        await client.chat_postMessage(channel=general, text="limited")
    assert limited.value.response.headers["Retry-After"] == "7"
    with pytest.raises(SlackApiError) as down:
        await client.chat_postMessage(channel=general, text="down")
    assert down.value.response.status_code == 503
    with pytest.raises(aiohttp.ClientError):
        await client.chat_postMessage(channel=general, text="lost")
    await client.chat_postMessage(channel=general, text="fine")
    assert [message.text for message in slack.bot_messages()] == ["lost", "fine"]


async def test_rate_tiers_refuse_the_call_past_the_allowance(slack, client, general):
    slack.rate_window_seconds = 60
    await asyncio.gather(*(client.conversations_members(channel=general) for _ in range(100)))
    assert await error_of(client.conversations_members(channel=general)) == "ratelimited"
    assert (await client.users_info(user=BOT_USER))["user"]["is_bot"]


def test_redis_comes_back_on_the_same_port():
    with RedisServer(durable=True) as server, redis.Redis.from_url(server.url) as connection:
        connection.set("kept", "yes")
        server.stop()
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", server.port))
        server.start()
        connection.connection_pool.disconnect()
        assert connection.get("kept") == b"yes"
