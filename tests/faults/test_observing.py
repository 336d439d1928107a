import json
import logging

import aiohttp
import pytest

from handlers.logs import log_to_stderr
from tests.fake_chat import Fail
from tests.fake_slack import BOT_TOKEN, SIGNING_SECRET
from tests.replica import get, samples
from tests.slack.harness import LEAVE

QUESTION = "How many days of leave do I get?"


@pytest.fixture
def restored_logging():
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level
    yield
    logging.captureWarnings(False)
    root.handlers[:], root.level = handlers, level
    for ours in ("bot", "handlers"):
        logging.getLogger(ours).setLevel(logging.NOTSET)


async def test_metrics_count_stages_refusals_flags_tokens_and_errors(
    bot, slack, chat, ann, general
):
    await bot.start(chat=chat, answer_cache_seconds=0)
    await bot.put("leave.md", LEAVE)
    chat.queue("Employees get 25 days of leave [1].", Fail(401))
    before = samples((await get(f"{bot.url}/metrics"))[1])

    await slack.click(ann, "flag_answer", on=await bot.ask(ann, general, QUESTION))
    await bot.ask(ann, general, QUESTION)
    await bot.ask(ann, general, "Who won the chess olympiad?")

    page = (await get(f"{bot.url}/metrics"))[1]
    rise = {
        name.removeprefix("footnote_"): value - before.get(name, 0)
        for name, value in samples(page).items()
    }
    assert rise["stage_seconds_count/total"] == rise["job_seconds_count/question"] == 3
    assert 0 < rise["stage_seconds_sum/write"] < rise["stage_seconds_sum/total"]
    assert rise["refusals_total/not_covered"] == rise["flags_total"] == 1
    assert rise["errors_total/model"] >= 1
    assert rise["tokens_total/completion"] == 7
    assert rise["ack_seconds_count"] == len(slack.acks)
    assert "footnote_queue_depth/questions" in samples(page)
    assert ann not in page
    assert general not in page


async def test_the_log_is_json_with_the_reference_that_the_asker_got_and_nothing_that_was_said(
    bot, slack, ann, general, capsys, restored_logging, monkeypatch
):
    log_to_stderr("debug")
    await bot.start()
    await bot.put("zebrafund.md", "# Zebrafund\n\nThe zebrafund holds 4417 euros.")
    assert "4417" in (await bot.ask(ann, general, "What does the zebrafund hold?")).text

    async def quote_and_fail(question, *_, **__):
        logging.getLogger("some.library").error("failed on %s with %s", question, BOT_TOKEN)
        raise ValueError(question.text)

    monkeypatch.setattr(bot.engine.answerer, "answer", quote_and_fail)
    apology = await bot.ask(ann, general, "Who manages the zebrafund?")
    async with aiohttp.request("POST", f"{bot.url}/slack/events", data="zebrafund") as unsigned:
        assert unsigned.status in (400, 401)
    await bot.stop()

    log = capsys.readouterr().err
    entries = [json.loads(line) for line in log.splitlines()]
    [failure] = [entry for entry in entries if "error" in entry]
    assert failure["request_id"] in apology.visible_text
    assert failure["error"][0] == "builtins.ValueError"
    assert "quote_and_fail" in failure["error"][-1]
    assert any(entry["logger"] == "some.library" for entry in entries)
    for secret in ("zebrafund", "4417 euros", BOT_TOKEN, SIGNING_SECRET):
        assert secret not in log.casefold()
