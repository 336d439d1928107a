"""How to use the bot, in its own words."""

from bot.settings import Settings
from handlers.slack.views.blocks import Block, Message, context, section

ASKING = """\
Mention me in a channel or send me a DM, and I answer in the thread, with sources. Mention me \
under a colleague's question, with no other words, and I answer that.
If an answer is wrong, press *Flag answer*."""

_ASK = f"""\
*Ask*
{ASKING}
Narrow a question with `in:#channel`, `type:pdf`, `tag:hr`, `after:2026-01` or `before:2026`."""

_ADD = """\
*Add*
`/footnote add` opens a form for files. Or send me a file, or use *Add to Footnote* on a message.
`/footnote add URL…` adds web pages, and `/footnote add site URL` a whole site.
`/footnote add some text` saves a note.
`/footnote learn` keeps this channel's answered threads, and `/footnote unlearn` undoes that."""

_MANAGE = """\
*Look and manage* (only you see the replies)
`/footnote ask QUESTION` · `/footnote search WORDS` · `/footnote list` · `/footnote status`
`/footnote edit NAME` changes who can see a document, and `/footnote remove NAME` removes it."""

_REVIEW = """\
*For reviewers*
`/footnote flags` lists flagged answers, and `/footnote flags here` posts new ones in this channel.
`/footnote settings` sets how I behave in this channel.
`/footnote preview guest QUESTION` and `/footnote preview #channel QUESTION` show you the answer \
that they would get."""

INTRODUCTION = Message(
    "Hello, I'm Footnote. Mention me with a question.",
    [
        section(
            "Hello, I'm Footnote. Mention me with a question, and I answer in its thread from the "
            "team's documents, with sources. Here I use only what everyone here may read."
        ),
        context("`/footnote add` gives me a document, and `/footnote help` tells you the rest."),
    ],
)


def help_message(settings: Settings) -> Message:
    parts = map(section, (_ASK, _ADD, _MANAGE, _REVIEW))
    return Message("How to use Footnote.", [*parts, privacy(settings)])


def privacy(settings: Settings) -> Block:
    days = "1 day" if settings.trace_days == 1 else f"{settings.trace_days:g} days"
    return context(
        "A reply in a channel uses only what everyone there may read. Whoever runs Footnote can "
        "read every document, and every question and answer, those in DMs too, for "
        f"{days}. A flagged answer is kept until they erase it."
    )
