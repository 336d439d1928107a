"""A local stand-in for Slack: its Web API, its limits, and people who use the app.

    async with FakeSlack() as slack:          # or FakeSlack.from_manifest(parsed_yaml)
        ann = slack.add_user("ann")
        general = slack.add_channel("general", [ann])
        ...                                   # start the app with slack.environment()
        slack.deliver_to("http://127.0.0.1:3000")    # leave out for Socket Mode
        asked = await slack.mention(ann, general, "When do we open?")
        [reply] = await slack.until(lambda: slack.replies(general, asked.ts))
        assert "9:00" in reply.visible_text
        await slack.click(ann, "flag", on=reply)
        await slack.until(lambda: slack.modal(ann))
        await slack.submit(ann, {"reason": "wrong"})
        assert slack.violations == slack.pings == slack.unfurls == []

Users, conversations and files are passed by id. Every action returns an `Ack`.

Set up (workspace.py)   add_user, add_channel, add_file, add_group, add_message, dm_channel
Talk (people.py)        mention, dm, say, edit, delete, join, leave, share, convert, change_user,
                        delete_file, open_home, send_event
Use (interactions.py)   command, click, shortcut, submit, close_modal
Read (reading.py)       thread, replies, bot_messages, ephemerals, dms, modal, home, seen_by,
                        calls, until, dump
Break (faults.py)       faults.fail, faults.delay, faults.hold, faults.lose_response, faults.clear
Sockets (delivery.py)   sockets.count, sockets.drop, sockets.refresh, sockets.answer_pings,
                        sockets.refusals

Kept as it runs: `violations` (limits broken), `pings` (live mentions in the app's messages),
`live_tokens` (those, links and channel names, in views too), `unfurls` (URLs that Slack would
fetch), `downloads`, `scopes_needed` and `acks`.

Settable at any time: `scopes`, `events`, `page_size`, `trigger_seconds`, `ack_seconds`,
`retry_delays`, `rate_window_seconds`.

Unlike Slack, it does not stream, echo the app's own posts as events, or rewrite `markdown` blocks.
"""

from tests.fake_slack.delivery import Ack
from tests.fake_slack.model import (
    APP_TOKEN,
    BOT_ID,
    BOT_TOKEN,
    BOT_USER,
    OTHER_TEAM,
    SIGNING_SECRET,
    TEAM,
    Message,
    View,
)
from tests.fake_slack.server import FakeSlack

__all__ = [
    "APP_TOKEN",
    "BOT_ID",
    "BOT_TOKEN",
    "BOT_USER",
    "OTHER_TEAM",
    "SIGNING_SECRET",
    "TEAM",
    "Ack",
    "FakeSlack",
    "Message",
    "View",
]
