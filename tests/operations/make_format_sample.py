"""Write a small data folder in today's format, as text, for test_formats.py to open for ever.

    python -m tests.operations.make_format_sample

Run it once for each new format, just before its release. Never rewrite a released one's sample.
"""

import asyncio
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import yaml

from bot.channels import ChannelSettings
from bot.library.rights import OPERATOR
from bot.notices import Notice, leave_notice
from bot.store.migrations.upgrade import FORMAT
from bot.upkeep import expire
from handlers.packaged import packaged
from tests.fake_chat import FakeChat
from tests.fake_slack import FakeSlack
from tests.review.people import Team
from tests.slack.harness import Bot

SAMPLES = Path(__file__).with_name("formats")

LEAVE = "# Leave policy\n\nEmployees get 25 days of paid annual leave each year."
HOURS = "# Office hours\n\nOn Saturday the office is open from 9:00 to 12:00."
ABOUT_LEAVE = "How many days of annual leave do employees get?"
ABOUT_HOURS = "What are the office opening hours on Saturday?"
RIGHT_HOURS = "On Saturday we open at 10:00 and close at 14:00."


async def use(bot, slack, chat):
    """Leave something of every kind that is stored."""
    ann, rita = slack.add_user("ann"), slack.add_user("rita", "admin")
    general = slack.add_channel("general", [ann, rita])
    team = Team(await bot.start(chat=chat), general, rita)
    await bot.put("leave.md", LEAVE)
    await bot.put("hours.md", HOURS)
    locker = slack.add_file("locker.md", b"# Locker\n\nMy locker code is 4417.")
    await slack.dm(ann, "add this", files=[locker])
    await bot.idle()
    await bot.engine.channels.set(general, ChannelSettings(experts=(rita,)))

    await bot.dm(ann, "Is there dental cover?")
    [old] = await bot.engine.records.traces.latest(1)
    await bot.engine.records.traces.save(replace(old, created_at=old.created_at - timedelta(40)))
    await expire(bot.engine)

    chat.queue("On Saturday the office is open from 9:00 to 12:00 [1].")
    await team.flagged(ann, ABOUT_HOURS, reason="wrong")
    await team.open()
    await team.write(answer=RIGHT_HOURS)
    chat.respond = lambda _: "Your locker code is 4417 [1]."
    await team.flag(ann, await bot.dm(ann, "What is my locker code?"), reason="wrong")

    removed = await bot.put("parking.md", "Parking is free.")
    await bot.engine.manager.remove([removed.id], OPERATOR)
    await leave_notice(bot.engine.records.jobs, Notice(ann, "This is yet to be sent."), key="open")


async def main():
    manifest = yaml.safe_load(packaged("manifest.yaml").read_bytes())
    with tempfile.TemporaryDirectory() as folder, FakeChat() as chat:
        async with FakeSlack.from_manifest(manifest) as slack:
            bot = Bot(slack, Path(folder))
            try:
                await use(bot, slack, chat)
            finally:
                await bot.stop()
        save(Path(folder), SAMPLES / FORMAT)


def save(data, sample):
    shutil.rmtree(sample, ignore_errors=True)
    # The eval set's own .gitignore would keep the private case out of this repository.
    shutil.copytree(data / "evalset", sample / "evalset", ignore=shutil.ignore_patterns(".*"))
    with closing(sqlite3.connect(data / "records.sqlite")) as records:
        lines = [
            line.rstrip() for statement in records.iterdump() for line in statement.splitlines()
        ]
    (sample / "records.sql").write_text("\n".join([*lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(main())
