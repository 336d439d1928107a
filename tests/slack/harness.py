"""The real app, served in the test's own event loop, behind the stand-in for Slack."""

import asyncio
from contextlib import AsyncExitStack

from bot.engine import Engine
from bot.settings import Settings
from handlers.slack.server import serving
from tests import shelf
from tests.fake_slack import APP_TOKEN, BOT_TOKEN, SIGNING_SECRET

PATIENCE_SECONDS = 60

LEAVE = "# Leave policy\n\nEmployees get 25 days of paid annual leave each year."
PARKING = "# Parking\n\nParking at the office garage is free for staff."


class Bot:
    def __init__(self, slack, data):
        self.slack = slack
        self._data = data
        self._running = AsyncExitStack()

    async def start(self, *, socket_mode=False, chat=None, redis=None, **settings):
        """Start, or start again on the same data."""
        await self.stop()
        token = {"slack_app_token": APP_TOKEN} if socket_mode else {}
        loaded = Settings(
            data=self._data,
            host="127.0.0.1",
            port=0,
            slack_api_url=self.slack.api_url,
            slack_bot_token=BOT_TOKEN,
            slack_signing_secret=None if socket_mode else SIGNING_SECRET,
            openai_base_url=chat and chat.url,
            redis_url=redis and redis.url,
            **{"allowed_hosts": ("127.0.0.1",), **token, **settings},
        )
        self.engine = await self._running.enter_async_context(Engine.open(loaded))
        self.server = await self._running.enter_async_context(serving(self.engine, 0.5))
        self.url = f"http://127.0.0.1:{self.server.port}"
        if socket_mode:
            await self.slack.until(lambda: self.slack.sockets.count)
        else:
            self.slack.deliver_to(self.url)
        await self.idle()
        return self

    async def stop(self):
        await self._running.aclose()

    async def put(self, name, text, scope="workspace", owner="terminal"):
        return await shelf.put(self.engine, name, text, scope, owner)

    async def documents(self):
        return await self.engine.records.documents.all()

    async def cases(self):
        return (await self.engine.eval_set.load()).cases

    async def idle(self):
        """Wait until all accepted work is done."""
        for _ in range(PATIENCE_SECONDS * 50):
            if not await self.engine.records.jobs.open_by_kind():
                return
            await asyncio.sleep(0.02)
        raise AssertionError(f"work is still open\n{self.slack.dump()}")

    async def ask(self, user, channel, text, **options):
        """Mention the bot, and give its finished reply, which must be the only new one."""
        return await self._reply_to(self.slack.mention(user, channel, text, **options), **options)

    async def dm(self, user, text, **options):
        return await self._reply_to(self.slack.dm(user, text, **options), **options)

    async def command(self, user, channel, text):
        """Run a slash command, and give the last thing that it showed."""
        assert (await self.slack.command(user, channel, text)).ok
        await self.idle()
        return self.slack.ephemerals(user)[-1]

    async def _reply_to(self, sending, thread_ts=None, **_):
        sent = await sending
        assert sent.ok
        await self.idle()
        replies = self.slack.replies(sent.channel, thread_ts or sent.ts)
        [reply] = [each for each in replies if each.ts > sent.ts]
        return reply
