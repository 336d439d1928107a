import json

import pytest

from bot.documents.readers.slack_markup import plain_text
from bot.documents.readers.slack_thread import ThreadMessage, read_thread
from bot.documents.sources.source import Failed
from tests.documents.readers.samples import items_of, refusal_of, texts, zipped

USERS = [{"id": "U1", "team_id": "T1", "profile": {"real_name": "Ana", "phone": "555-0100"}}]
DAY = "1706778000"


def said(text, ts=f"{DAY}.000100", **more):
    return {"type": "message", "user": "U1", "text": text, "ts": ts, **more}


@pytest.mark.parametrize(
    ("markup", "plain"),
    [
        ("<@U1> and <@U9|bo> in <#C1|ops>", "@Ana and @bo in #ops"),
        ("<https://a.example/?x=1&amp;y=2|the form>", "the form (https://a.example/?x=1&y=2)"),
        ("<http://a.example|a.example> <mailto:a@b.c|a@b.c>", "http://a.example a@b.c"),
        ("<!here> <!subteam^S1|@ops> <!date^1^{date}|1 Feb>", "@here @ops 1 Feb"),
        ("&lt;@U1&gt; &amp;lt; a &lt; b", "<@U1> &lt; a < b"),
    ],
)
def test_markup_becomes_plain_text(markup, plain):
    assert plain_text(markup, {"U1": "Ana"}) == plain


def test_a_thread_is_credited_and_dated_by_its_first_message():
    messages = [ThreadMessage("Ana", "Door code?", DAY), ThreadMessage("Bo", "4417", "1806778000")]
    content = read_thread(messages, "ops")
    about = (content.title, content.type, content.author, content.date)
    assert about == ("#ops: Door code?", "thread", "Ana", "2024-02-01")
    assert texts(content) == ["#ops", "Ana: Door code?", "Bo: 4417"]


def test_an_export_gives_a_document_for_each_thread_across_days():
    export = {
        "Export/users.json": USERS,
        "Export/channels.json": [{"id": "C1", "name": "ops"}],
        "Export/ops/2024-02-01.json": [
            said("<@U1> has joined", "1.0", subtype="channel_join"),
            said("Deployed", "2.0", bot_id="B1"),
            said("Door code?", files=[{"url_private": "https://f.example/?t=xoxe-1"}]),
        ],
        "Export/ops/2024-02-02.json": [
            said("4417, <@U1>", "1706864400.000100", thread_ts=f"{DAY}.000100", user="U2"),
        ],
    }
    (thread,) = items_of("e.zip", zipped(export))
    assert (thread.source, thread.conversation) == (f"e.zip/ops/{DAY}.000100", None)
    assert texts(thread.content) == ["#ops", "Ana: Door code?", "U2: 4417, @Ana"]


def test_only_channels_listed_as_public_are_open_to_all():
    folders = ("open", "flagged", "hr", "mpdm-a--b-1", "D1", "unlisted", "twice")
    export = {
        "channels.json": [
            {"id": "C1", "name": "open"},
            {"id": "C2", "name": "flagged", "is_private": True},
            {"id": "C3", "name": "twice"},
        ],
        "groups.json": [{"id": "G1", "name": "hr"}, {"id": "G3", "name": "twice"}],
        "mpims.json": [{"id": "G2", "name": "mpdm-a--b-1"}],
        "dms.json": [{"id": "D1"}],
        **{f"{folder}/2024-02-01.json": [said("zebrafund")] for folder in folders},
    }
    outcomes = {
        item.source.split("/")[1]: "left out" if isinstance(item, Failed) else item.conversation
        for item in items_of("e.zip", zipped(export))
    }
    assert outcomes == {
        "open": None,
        "flagged": "C2",
        "hr": "G1",
        "mpdm-a--b-1": "G2",
        "D1": "D1",
        "unlisted": "left out",
        "twice": "left out",
    }


def test_a_damaged_list_of_private_channels_refuses_the_export():
    export = {
        "channels.json": [{"id": "C1", "name": "hr"}],
        "groups.json": "[{",
        "hr/2024-02-01.json": [said("zebrafund")],
    }
    assert "groups.json is damaged" in refusal_of("e.zip", zipped(export))


@pytest.mark.parametrize(
    "data",
    [
        json.dumps([said("zebrafund")]),
        json.dumps([{"subtype": "tombstone"}, said("zebrafund")]),
        json.dumps([said("zebrafund"), said("more")])[:-30],
        json.dumps(USERS),
    ],
)
def test_a_loose_file_of_an_export_is_never_indexed_as_json(data):
    assert "Slack export" in refusal_of("hr/2024-02-01.json", data)
