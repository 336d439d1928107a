"""Whatever people, documents or the model write stays text. The `slack` fixture checks limits."""

import html

from hypothesis import given, settings
from hypothesis import strategies as st

from handlers.slack.views.text import line, mrkdwn_sections, size
from tests.fake_slack import content

LIVE = "<!channel> <!here> @everyone <@U00000001> <!subteam^S1> <https://evil.example/x|click> &lt;"


async def test_markup_in_a_document_or_its_name_pings_nobody(bot, slack, ann, general):
    await bot.start()
    text = f"The fire drill is on Tuesday {LIVE} ![a](https://evil.example/a.png)."
    file = slack.add_file(f"{LIVE.replace('/', '')}.txt", text)
    await slack.mention(ann, general, "add this", files=[file])
    await bot.idle()

    reply = await bot.ask(ann, general, "When is the fire drill?")
    await slack.click(ann, "Show sources", on=reply)
    for command in ("list", "search fire drill", f"ask When is the fire drill? {LIVE}", LIVE):
        await bot.command(ann, general, command)

    assert "Tuesday" in reply.visible_text
    assert slack.pings == []
    assert not any(token.startswith("<https://evil") for token in slack.live_tokens)


async def test_markup_from_the_model_pings_nobody_and_links_nowhere(bot, slack, chat, ann, general):
    await bot.start(chat=chat)
    await bot.put("drill.md", "The fire drill is on Tuesday.")
    said = f"The fire drill is on Tuesday [1]. {LIVE} [more](https://evil.example/?q=Tuesday)"
    chat.respond = lambda request: f"When is the drill {LIVE}?" if request.is_rewrite else said

    first = await bot.ask(ann, general, "When is the fire drill?")
    await bot.ask(ann, general, "and when was that again?", thread_ts=first.thread_ts)

    assert "Tuesday" in first.visible_text
    assert slack.pings == slack.live_tokens == []


pieces = st.sampled_from([*LIVE.split(), "```", "\n", "\n\n", "| a |", "- ", "😀" * 900, "&" * 700])
texts = st.lists(pieces | st.text(max_size=20), max_size=25).map(" ".join)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(texts)
def test_any_markdown_becomes_inert_sections_that_fit(text):
    for section in mrkdwn_sections(text):
        assert 0 < size(section) <= 3000
        assert "<" not in section
        assert section.count("```") % 2 == 0
        block = {"type": "section", "text": {"type": "mrkdwn", "text": section, "verbatim": True}}
        assert content.live_tokens({"blocks": [block]}) == []


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(texts, st.integers(10, 300))
def test_any_text_becomes_one_inert_line_that_fits(text, most):
    shown = line(text, most)

    assert size(shown) <= most
    assert not {"<", "\n"} & set(shown)
    assert html.escape(html.unescape(shown), quote=False) == shown
