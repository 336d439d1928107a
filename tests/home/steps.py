"""What the tests of App Home and of channels' settings do again and again."""

import time

from sqlalchemy import insert

from bot.store import schema

LEAVE_QUESTION = "How many days of paid annual leave do employees get?"
SECRET = "# Zebrafund bonus\n\nThe zebrafund bonus is 4417 euros, paid in March."
SECRET_QUESTION = "How big is the bonus paid in March?"
YES = ["yes"]


async def open_settings(bot, user, channel):
    assert (await bot.slack.command(user, channel, "settings")).ok
    return await bot.slack.until(lambda: bot.slack.modal(user))


async def set_up(bot, user, channel, **values):
    """Fill in the settings form, and give the confirmation."""
    await open_settings(bot, user, channel)
    shown = len(bot.slack.ephemerals(user))
    assert (await bot.slack.submit(user, values)).ok
    [confirmation] = await bot.slack.until(lambda: bot.slack.ephemerals(user)[shown:])
    return confirmation


async def say(bot, user, channel, text, thread_ts=None):
    """Write without a mention, and give the bot's replies to that."""
    sent = await bot.slack.say(user, channel, text, thread_ts=thread_ts)
    assert sent.ok
    await bot.idle()
    return [each for each in bot.slack.bot_messages(channel) if each.ts > sent.ts]


async def open_home(bot, user):
    assert (await bot.slack.open_home(user)).ok
    await bot.idle()
    return bot.slack.home(user)


async def press(bot, user, label, value=None):
    """Press a button in App Home, and give the view as it then is."""
    assert (await bot.slack.click(user, label, on=bot.slack.home(user), value=value)).ok
    await bot.idle()
    return bot.slack.home(user)


async def record_many(bot, number, owner):
    """Records alone, which is all that a list reads, with titles and addresses at their worst."""
    fixed = {"owner": owner, "scope": "workspace", "version": 1, "last_version": 1, "chunks": 3}
    fixed |= {"type": "html", "tags": [], "official": True, "expires": "2099-01-01"}
    rows = [
        fixed
        | {
            "id": f"d{n:011}",
            "source": f"https://example.com/{n}",
            "url": f"https://example.com/{n}?{'a&' * 150}",
            "title": f"No. {n:05} <!channel> " + '"&😀' * 100,
            "updated_at": time.time() - 60 - n,
        }
        for n in range(number)
    ]
    async with bot.engine.records.database.transaction() as connection:
        await connection.execute(insert(schema.documents), rows)
