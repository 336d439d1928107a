"""What people do around a flag, in one line each. Every step waits for the work that it starts."""

from handlers.slack.review.watching import watch

HOURS = """# Office hours

## Weekdays

On weekdays the office is open from 8:00 to 18:00.

## Saturday

On Saturday the office is open from 9:00 to 12:00.
"""
SATURDAY = "What are the office opening hours on Saturday?"
RIGHT_HOURS = "On Saturday we open at 10:00 and close at 14:00."


class Team:
    def __init__(self, bot, general, reviewer):
        self.bot = bot
        self.slack = bot.slack
        self.general = general
        self.reviewer = reviewer

    async def press(self, user, label, **where):
        """Give the window as it stands afterwards, if there is one."""
        await self.slack.click(user, label, **where)
        return await self._settled(user)

    async def submit(self, user, **values):
        await self.slack.submit(user, values)
        return await self._settled(user)

    async def flag(self, user, reply, **form):
        await self.press(user, "flag_answer", on=reply)
        await self.slack.until(lambda: self.slack.modal(user))
        await self.submit(user, **form)

    async def flagged(self, user, question, channel=None, **form):
        reply = await self.bot.ask(user, channel or self.general, question)
        await self.flag(user, reply, **form)
        return reply

    async def flags(self, user=None):
        return await self.bot.command(user or self.reviewer, self.general, "flags")

    async def open(self, label="Review", user=None):
        """The first thing with this button under /footnote flags."""
        user = user or self.reviewer
        listed = await self.flags(user)
        self.slack.modal_stacks[user].clear()
        await self.slack.click(user, label, on=listed)
        await self.slack.until(lambda: self.slack.modal(user))
        return await self._settled(user)

    async def pick(self, search, user=None):
        """With a flag open, take the best match of a search."""
        user = user or self.reviewer
        await self.press(user, "Find the right passage")
        await self.submit(user, search=search)
        return await self.press(user, "Pick")

    async def write(self, user=None, **form):
        await self.press(user or self.reviewer, "Write the right answer")
        return await self.submit(user or self.reviewer, **form)

    async def tick(self):
        """What the server does by itself a few times a minute."""
        await self.bot.idle()
        await watch(self.bot.server.workspace)
        await self.bot.idle()

    async def case(self):
        [case] = await self.bot.cases()
        return case

    def told(self, user):
        return "\n".join(each.visible_text for each in self.slack.dms(user))

    async def _settled(self, user):
        await self.bot.idle()
        if (window := self.slack.modal(user)) and "One moment" in window.visible_text:
            await self.slack.until(lambda: "One moment" not in window.visible_text, timeout=60)
            await self.bot.idle()
        return self.slack.modal(user)
