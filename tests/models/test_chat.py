import asyncio
import socket
from contextlib import asynccontextmanager

import pytest
from pydantic import ValidationError

from bot.models.chat import ChatError, count_tokens, open_chat_model
from bot.settings import Settings
from tests import fake_chat
from tests.fake_chat import Fail, FakeChat, Raw, Say, unsupported


@pytest.fixture
def server():
    with FakeChat() as chat:
        yield chat


@asynccontextmanager
async def opened(url, **settings):
    chat = open_chat_model(Settings(openai_base_url=url, **settings))
    try:
        yield chat
    finally:
        await chat.close()


async def ask(server, *replies, **settings):
    server.queue(*replies)
    async with opened(server.url, **settings) as chat:
        return await chat.complete("Be brief.", "How long is leave?")


def test_there_is_no_model_without_a_key_or_a_base_url():
    assert open_chat_model(Settings(openai_api_key=" ", openai_base_url="")) is None


@pytest.mark.parametrize(
    "settings",
    [
        {"openai_base_url": "localhost:11434"},
        {"openai_base_url": "http://localhost:port/v1"},
        {"openai_api_key": "sk-…"},
        {"model_options": {"stream": False}},
    ],
)
def test_settings_that_could_never_work_are_refused(settings):
    with pytest.raises(ValidationError):
        Settings(**settings)


@pytest.mark.parametrize(
    "reply",
    [
        "25 days.",
        Say("25 days.", stream=False),
        Say("25 days.", azure=True),
        Say(("<thi", "nk>The source says", "</th", "ink>\n25 days.")),
        Say(("The source says", "</think>", "25 days.")),
        Say(({"reasoning_content": "Hm."}, {"reasoning": "Hm."}, "25 days.")),
    ],
)
async def test_the_reply_is_read_whatever_its_shape(server, reply):
    assert await ask(server, reply) == "25 days."


async def test_reasoning_is_never_streamed_once_the_server_is_known_to_open_it(server):
    server.queue(Say(("<thi", "nk>secret", "</think>Yes.")), *[Say(("secret", "</think>Yes."))] * 2)
    seen = []
    async with opened(server.url) as chat:
        await chat.complete("s", "u", on_text=seen.append)
        await chat.complete("s", "u")
        await chat.complete("s", "u", on_text=seen.append)
    assert set(seen) == {"", "Yes."}


@pytest.mark.parametrize(
    ("reply", "words", "requests"),
    [
        (fake_chat.OUT_OF_QUOTA, "out of quota", 1),
        (fake_chat.RATE_LIMITED, "is busy", 2),
        (Fail(429, headers={"Retry-After": "100"}), "is busy", 1),
        (Fail(503, headers={"Retry-After": "0"}), "status 503", 2),
        (fake_chat.BAD_KEY, "OPENAI_API_KEY", 1),
        (Fail(404), "FOOTNOTE_MODEL", 1),
        (fake_chat.TOO_LONG, "FOOTNOTE_MODEL_CONTEXT_TOKENS", 1),
        (Fail(400, type="exceed_context_size_error"), "FOOTNOTE_MODEL_CONTEXT_TOKENS", 1),
        (fake_chat.FILTERED, "refused to answer", 1),
        (fake_chat.HTML, "isn't a reply", 1),
        (Raw('{"status": "ok"}', "application/json"), "isn't a reply", 1),
        (Raw("[1]", "application/json"), "isn't a reply", 1),
        (Raw("data: 7\n\n", "text/event-stream"), "isn't a reply", 1),
        (Say("Leave is", ending="malformed"), "isn't a reply", 1),
        (Say("Leave is", ending="silence"), "cut off", 1),
        (Say("Leave is", ending="drop"), "couldn't be reached", 1),
        (Say("Leave is", ending="error"), "failed while answering", 1),
        (Say("Leave is", finish_reason="content_filter"), "refused to answer", 1),
        (Say(({"refusal": "No."},)), "refused to answer", 1),
        (Say("<think>Well", finish_reason="length"), "ran out of room", 1),
        (Say("", finish_reason="tool_calls"), "wrote no answer", 1),
        (Say(" "), "wrote no answer", 1),
    ],
)
async def test_each_failure_is_named_and_retried_only_if_it_may_pass(
    server, reply, words, requests
):
    server.respond = lambda request: reply
    with pytest.raises(ChatError, match=words):
        await ask(server)
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    "reply", [fake_chat.HANG, Say("Leave", ending="stall"), Say("Leave", ending="comments")]
)
async def test_a_server_that_never_finishes_meets_the_deadline(server, reply):
    with pytest.raises(ChatError, match="took too long"):
        await asyncio.wait_for(ask(server, reply, model_timeout_seconds=0.3), 20)


async def test_a_server_that_is_down_is_reported_by_the_check():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        async with opened(f"http://127.0.0.1:{unused.getsockname()[1]}/v1") as chat:
            with pytest.raises(ChatError, match="OPENAI_BASE_URL"):
                await chat.check()


async def test_a_busy_server_gets_a_second_try(server):
    assert await ask(server, fake_chat.RATE_LIMITED, "25 days.") == "25 days."


async def test_the_servers_own_words_are_never_repeated(server):
    with pytest.raises(ChatError) as raised:
        await ask(server, Fail(401, "Bad key sk-secret"), openai_api_key="sk-secret")
    assert "sk-secret" not in str(raised.value)
    assert server.requests[0].headers["authorization"] == "Bearer sk-secret"


async def test_only_a_cap_and_usage_are_asked_for_by_default(server):
    await ask(server, "Yes.")
    sent = set(server.requests[0].body)
    assert sent == {"model", "messages", "stream", "stream_options", "max_tokens"}


async def test_a_parameter_that_the_server_refuses_is_replaced_or_dropped_for_good(server):
    server.queue(unsupported("max_tokens"), unsupported("temperature"), "Yes.", "Yes.")
    async with opened(server.url, model_options={"temperature": 0}) as chat:
        await chat.complete("s", "u")
        await chat.complete("s", "u")
    first, *_, last = (request.body.keys() for request in server.requests)
    assert first - last == {"max_tokens", "temperature"}
    assert last - first == {"max_completion_tokens"}


async def test_a_server_that_refuses_both_caps_is_sent_neither(server):
    refusals = unsupported("max_tokens"), unsupported("max_completion_tokens")
    assert await ask(server, *refusals, "Yes.") == "Yes."
    assert not any(name.startswith("max_") for name in server.requests[-1].body)


async def test_the_tokens_of_one_question_are_added_up(server):
    server.queue(*[Say("Two words", prompt_tokens=10)] * 3)
    async with opened(server.url) as chat:
        with count_tokens() as used:
            await asyncio.gather(chat.complete("s", "u"), chat.complete("s", "u"))
        await chat.complete("s", "u")
    assert (used.calls, used.prompt_tokens, used.completion_tokens) == (2, 20, 4)


async def test_the_calls_of_one_question_share_one_deadline(server):
    server.queue(fake_chat.HANG, "Too late.")
    async with opened(server.url, model_timeout_seconds=0.5) as chat:
        with count_tokens() as used:
            for _ in range(2):
                with pytest.raises(ChatError, match="took too long"):
                    await chat.complete("s", "u")
    assert used.calls == 1


async def test_a_prompt_that_the_server_cut_is_logged(server, caplog):
    server.queue("Yes.", Say("Yes.", prompt_tokens=200))
    async with opened(server.url) as chat:
        await chat.complete("s", "word " * 2000)
        assert "cut the prompt" not in caplog.text
        await chat.complete("s", "word " * 2000)
    assert "cut the prompt" in caplog.text
