import asyncio
import json
import threading
import time

import aiohttp
import pytest

from bot.errors import BotError
from handlers.slack import outlets, pace, server, socket_mode
from tests.fake_chat import Say
from tests.replica import get
from tests.slack.harness import LEAVE
from tests.waiting import eventually

QUESTION = "How many days of leave do I get?"


async def test_retries_and_twins_in_any_order_are_acked_before_the_answer_and_get_one_reply(
    bot, slack, chat, ann, general
):
    await bot.start(chat=chat)
    await bot.put("leave.md", LEAVE)
    written = threading.Event()
    chat.respond = lambda request: Say((written, "Employees get 25 days of leave [1]."))

    asked = [
        await slack.mention(ann, general, QUESTION, twin="before", retries=3),
        await slack.mention(ann, general, QUESTION, twin="after", retries=3),
        await slack.dm(ann, QUESTION, retries=3),
    ]
    assert all(ack.ok for ack in slack.acks)
    written.set()
    await bot.idle()

    for each in asked:
        [reply] = slack.replies(each.channel, each.ts)
        assert "25 days" in reply.visible_text


async def test_lost_responses_and_server_errors_never_double_a_post(bot, slack, ann, general):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    slack.faults.lose_response("chat.postMessage")
    slack.faults.lose_response("chat.postMessage", status=502)
    slack.faults.fail("chat.postMessage", status=503)
    slack.faults.fail("chat.postMessage", "fatal_error")
    slack.faults.fail("conversations.replies", status=500)
    slack.faults.fail("chat.update", status=500)
    slack.faults.lose_response("chat.update")

    asked = [await slack.mention(ann, general, QUESTION) for _ in range(3)]
    asked.append(await slack.dm(ann, QUESTION))
    await bot.idle()

    for each in asked:
        [reply] = slack.replies(each.channel, each.ts)
        assert "25 days" in reply.visible_text


async def test_a_post_that_lands_after_its_sender_stopped_is_not_repeated(
    bot, slack, ann, general, monkeypatch
):
    monkeypatch.setattr(outlets, "_LOOK_AGAIN_SECONDS", 0.1)
    await bot.start()
    await bot.put("leave.md", LEAVE)
    held = slack.faults.hold("chat.postMessage")
    asked = await slack.mention(ann, general, QUESTION)
    await eventually(lambda: held.times == 0)

    await bot.stop()
    restarting = asyncio.create_task(bot.start())
    await eventually(lambda: slack.calls("conversations.replies"))
    held.release.set()
    await restarting

    [reply] = slack.replies(general, asked.ts)
    assert "25 days" in reply.visible_text


async def test_a_restart_waits_for_slack_but_a_first_start_or_a_bad_token_stops(
    bot, slack, ann, monkeypatch
):
    monkeypatch.setattr(server, "_SIGN_IN_AGAIN_SECONDS", 0.1)
    slack.faults.fail("auth.test", status=429, retry_after=5)
    with pytest.raises(BotError, match="couldn't reach Slack"):
        await bot.start()
    await bot.start()

    slack.faults.fail("auth.test", status=429, retry_after=5)
    await bot.start()
    assert "/footnote add" in (await bot.dm(ann, "help")).visible_text

    slack.faults.fail("auth.test", "token_revoked")
    with pytest.raises(BotError, match="didn't accept SLACK_BOT_TOKEN"):
        await bot.start()


async def test_after_a_429_the_method_rests_and_no_edit_is_spent_on_a_placeholder(
    bot, slack, ann, general
):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    slack.faults.fail("chat.update", status=429, retry_after=2)

    asked = [await slack.mention(ann, general, QUESTION)]
    [refused] = await eventually(lambda: slack.calls("chat.update"))
    asked.append(await slack.mention(ann, general, QUESTION))
    await bot.idle()

    [first], [second] = (slack.replies(general, each.ts) for each in asked)
    assert "25 days" in first.visible_text
    assert second.versions == [first.visible_text]
    assert slack.calls("chat.update")[1].at - refused.at >= 2


async def test_in_a_burst_placeholders_give_way_to_final_answers(
    bot, slack, ann, general, monkeypatch
):
    monkeypatch.setattr(pace, "_HINTS_A_MINUTE", 2)
    await bot.start()
    await bot.put("leave.md", LEAVE)

    asked = await asyncio.gather(*(slack.mention(ann, general, QUESTION) for _ in range(6)))
    await bot.idle()

    for each in asked:
        [reply] = slack.replies(general, each.ts)
        assert "25 days" in reply.visible_text
    assert len(slack.calls("chat.update")) == 2


async def test_a_socket_that_dies_drops_or_is_recalled_is_replaced(
    bot, slack, ann, general, monkeypatch
):
    monkeypatch.setattr(socket_mode, "PING_SECONDS", 0.2)
    await bot.start(socket_mode=True)
    await bot.put("leave.md", LEAVE)

    async def readiness(wanted):
        return await get(f"{bot.url}/readyz") == wanted

    async def recovers():
        await eventually(lambda: readiness((200, "ready")))
        assert "25 days" in (await bot.ask(ann, general, QUESTION)).visible_text

    slack.sockets.answer_pings = False
    await eventually(lambda: readiness((503, "not connected to Slack")))
    slack.sockets.answer_pings = True
    await recovers()

    slack.sockets.refusals = 1
    slack.sockets.drop()
    await eventually(lambda: slack.sockets.count)
    await recovers()

    opened = len(slack.calls("apps.connections.open"))
    await slack.sockets.refresh()
    await eventually(lambda: len(slack.calls("apps.connections.open")) > opened)
    await eventually(lambda: slack.sockets.count == 1)
    await recovers()
    assert "/footnote add" in (await bot.command(ann, general, "help")).visible_text


async def test_a_request_with_a_garbled_signature_is_refused_and_its_url_is_never_called(
    bot, slack, ann
):
    await bot.start()
    click = {"type": "block_actions", "user": {"id": ann}, "response_url": f"{slack.url}/respond/R"}
    form = {"payload": json.dumps(click)}

    for stamp, signature in (("soon", "v0=0"), (str(int(time.time())), "v0=é"), ("", "")):
        headers = {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": signature}
        url = f"{bot.url}/slack/events"
        async with aiohttp.request("POST", url, data=form, headers=headers) as response:
            assert response.status == 401

    assert (await slack.dm(ann, "help")).ok
    await bot.idle()
    assert slack.calls("response_url") == []
