"""A team that does random things with the bot, one step at a time, under watch."""

import asyncio
import random
import re
from collections import Counter

from handlers.slack.review import wiring as review
from tests.fake_slack import BOT_USER, content
from tests.fake_slack.limits import options_of
from tests.leaks.watch import Watch, secrets_in

PLACES = "lobby canteen workshop library vault locker garage attic cellar studio pantry".split()  # noqa: SIM905
ROLES = ("admin", "admin", "member", "member", "member", "guest", "guest", "outsider")
_UNLIMITED = {"user_questions_per_hour": 0, "workspace_questions_per_hour": 0}
_UNLIMITED |= {"user_additions_per_hour": 0, "workspace_additions_per_hour": 0}
_MOST_DOCUMENTS = 14
_RECENT = 12
_WEIGHTS = {
    "ask_in_channel": 16,
    "ask_in_private": 6,
    "add": 9,
    "rescope": 4,
    "remove": 2,
    "join": 6,
    "leave": 5,
    "change_role": 3,
    "change_channel": 3,
    "command": 9,
    "open_home": 5,
    "flag": 6,
    "press": 22,
    "do_chores": 2,
}


async def run_team(bot, chat, seed, steps, *, with_model):
    team = Team(bot, chat, seed)
    await bot.start(chat=chat if with_model else None, **_UNLIMITED)
    for _ in range(steps):
        await team.step()
    assert bot.slack.violations == []
    return team


class Team:
    def __init__(self, bot, chat, seed):
        self.watch = Watch(bot.slack)
        self.steps = Counter()
        self._bot, self._slack, self._random = bot, bot.slack, random.Random(seed)
        self._users = [self._slack.add_user(f"{role}{n}", role) for n, role in enumerate(ROLES)]
        self._channels = [self._new_channel() for _ in range(4)]
        self._secrets = 0
        self._flagged = set()
        self._asked = {}
        self._asking = None
        self._actor = None
        self._loop = asyncio.get_running_loop()
        chat.respond = self._write

    async def step(self):
        [name] = self._random.choices(list(_WEIGHTS), _WEIGHTS.values())
        if len(await self._bot.documents()) < 3:
            name = "add"
        self._asking = None
        await getattr(self, f"_{name}")()
        await self._settle()
        self.steps[name] += 1

    async def _settle(self):
        await self._bot.idle()
        for document in await self._bot.documents():
            if document.type != "verified":
                self.watch.scopes |= dict.fromkeys(secrets_in(document.title), document.scope)
        seen = "\n".join(self._slack.seen_by(user, from_app_only=True) for user in self._users)
        assert "something went wrong" not in seen, self._slack.dump()
        self.watch.judge()

    def _write(self, request):
        """A model that repeats all that it is given, so that any slip shows."""
        channel, since = self._asking or (None, None)
        if audiences := asyncio.run_coroutine_threadsafe(self._replayed(), self._loop).result():
            self.watch.note_replay(audiences, request.prompt)
        # The channel's answer comes first. Any prompt after it is for the asker alone.
        elif channel and not any(
            m.ts > since and m.controls for m in self._slack.bot_messages(channel)
        ):
            self.watch.note("prompt", self.watch.readers_of(channel), request.prompt, channel)
        elif self._actor:
            self.watch.note("prompt", [self._actor], request.prompt)
        said = re.findall(r"The password for the \w+ is ktext\d+x", request.prompt)
        if request.is_rewrite:
            return f"What is the password for the {re.findall('|'.join(PLACES), request.user)[-1]}?"
        return " ".join(f"{each} [1]." for each in list(dict.fromkeys(said))[:2]) or "NO_ANSWER"

    async def _replayed(self):
        """While a replay runs, the cases' audiences. Its prompts aren't for whoever started it."""
        is_replaying = "replay" in await self._bot.engine.records.jobs.open_by_kind()
        return [set(case.scopes) for case in await self._bot.cases()] if is_replaying else []

    def _pick(self, options):
        return self._random.choice(list(options))

    def _someone(self, *roles):
        """Outsiders can't run commands, so they come only when they are asked for."""
        roles = roles or ("admin", "member", "guest")
        self._actor = self._pick(u for u in self._users if self._slack.users[u].role in roles)
        return self._actor

    def _where(self, user):
        theirs = [each for each in self._channels if user in self._slack.channels[each].members]
        return self._pick([*theirs, *theirs, self._slack.dm_channel(user)])

    def _new_channel(self):
        members = self._random.sample(self._users[:5], 3)
        kind = self._pick(["public", "public", "private", "group_dm"])
        return self._slack.add_channel(f"room{len(self._slack.channels)}", members, kind=kind)

    def _new_secret(self):
        self._secrets += 1
        return self._secrets

    def _question(self):
        return f"What is the password for the {self._pick(PLACES)}?"

    def _threads(self, channel):
        return [each.thread_ts or each.ts for each in self._slack.bot_messages(channel)[-3:]]

    async def _ask_in_channel(self):
        channel = self._pick(self._channels)
        user = self._actor = self._pick(
            sorted({*self._slack.channels[channel].members} - {BOT_USER})
        )
        thread = self._pick([None, *self._threads(channel)])
        self._asking = (channel, self._slack.new_ts())
        await self._slack.mention(user, channel, self._question(), thread_ts=thread)

    async def _ask_in_private(self):
        user, secret = self._someone(), self._new_secret()
        self.watch.scopes[secret] = f"user:{user}"
        thread = self._pick([None, *self._threads(self._slack.dm_channel(user))])
        asked = await self._slack.dm(user, f"{self._question()} kasked{secret}x", thread_ts=thread)
        self._asked.setdefault(thread or asked.ts, set()).add(secret)

    async def _add(self):
        if len(await self._bot.documents()) >= _MOST_DOCUMENTS:
            await self._remove()
            return
        user, place, secret = self._someone(), self._pick(PLACES), self._new_secret()
        note = f"# {place} ktitle{secret}x\n\nThe password for the {place} is ktext{secret}x."
        await self._slack.command(user, self._where(user), "add")
        await self._submit(user, {"note": note})

    async def _owned(self):
        document = self._pick(await self._bot.documents())
        is_here = document.owner in self._users and self._random.random() < 0.8
        self._actor = document.owner if is_here else self._someone()
        return self._actor, document

    async def _rescope(self):
        user, document = await self._owned()
        await self._slack.command(user, self._where(user), f"edit {document.id}")
        await self._submit(user)

    async def _remove(self):
        user, document = await self._owned()
        await self._slack.command(user, self._where(user), f"remove {document.id}")

    async def _join(self):
        channel = self._pick(self._channels)
        shared = self._slack.channels[channel].shared
        await self._slack.join(self._someone(*ROLES) if shared else self._someone(), channel)

    async def _leave(self):
        channel = self._pick(self._channels)
        people = sorted({*self._slack.channels[channel].members} - {BOT_USER})
        if len(people) > 1:
            await self._slack.leave(self._pick(people), channel)

    async def _change_role(self):
        # The first two stay, so that there is always a reviewer.
        await self._slack.change_user(self._pick(self._users[2:-1]), self._pick(ROLES[1:-1]))

    async def _change_channel(self):
        number = self._random.randrange(len(self._channels))
        channel = self._slack.channels[self._channels[number]]
        if channel.shared or channel.kind == "group_dm":
            self._channels[number] = self._new_channel()
            await self._slack.join(BOT_USER, self._channels[number])
        elif self._random.random() < 0.5:
            await self._slack.share(channel.id)
            await self._slack.join(self._users[-1], channel.id)
        else:
            await self._slack.convert(
                channel.id, "private" if channel.kind == "public" else "public"
            )

    async def _command(self):
        user = self._someone()
        plain = ["list", "status", "flags", "flags here", "settings"]
        asking = [f"{verb} {self._question()}" for verb in ("ask", "search", "preview guest")]
        await self._slack.command(user, self._where(user), self._pick([*plain, *asking]))

    async def _open_home(self):
        await self._slack.open_home(self._someone())

    async def _flag(self):
        user = self._someone()
        answers = [each for each in self._surfaces(user) if "flag_answer" in each.action_ids]
        if answers:
            answer = self._pick(answers)
            self._flagged |= self._asked.get(getattr(answer, "thread_ts", None), set())
            await self._slack.click(user, "flag_answer", on=answer)
            await self._settle()
            await self._submit(user)

    async def _press(self):
        """Any button that someone can see, however stale, and on through the forms that follow."""
        user = self._someone(*(("admin",) if self._random.random() < 0.5 else ROLES))
        surfaces = self._surfaces(user)
        for _ in range(3):
            buttons = [
                (surface, control)
                for surface in surfaces
                for control in surface.controls
                if control["type"] in ("button", "overflow")
                and control["action_id"] != "flag_answer"
            ]
            if not buttons:
                break
            action = self._pick(sorted({control["action_id"] for _, control in buttons}))
            surface, control = self._pick(
                each for each in buttons if each[1]["action_id"] == action
            )
            value = self._pick(options_of(control) or [control]).get("value")
            self._release_flagged(user)
            await self._slack.click(user, action, on=surface, value=value)
            await self._settle()
            surfaces = [self._slack.modal(user)] if self._slack.modal(user) else []
            if self._random.random() < 0.5:
                break
        await self._submit(user)

    async def _do_chores(self):
        self._actor = None
        for chore in review.chores(self._bot.server.workspace):
            await chore.run()

    def _surfaces(self, user):
        messages = self._slack.bot_messages()[-10 * _RECENT :]
        seen = [each for each in messages if self._slack.can_read(user, each.channel)]
        recent = [
            *seen[-_RECENT:],
            *self._slack.ephemerals(user)[-_RECENT:],
            self._slack.home(user),
        ]
        return [each for each in recent if each]

    def _release_flagged(self, user):
        """Once its asker acts on a flag, a private question may have been shared on purpose."""
        for secret in self._flagged & self.watch.scopes.keys():
            if self.watch.may_know(user, secret):
                del self.watch.scopes[secret]

    async def _submit(self, user, values=None):
        """Fill the open form, if there is one, with random choices."""
        await self._settle()
        form = self._slack.modal(user)
        if form and "submit" in form.body:
            fields = ((b, c) for b, c in content.controls(form.blocks) if b["type"] == "input")
            chosen = {b["block_id"]: v for b, c in fields if (v := self._value(b, c)) is not None}
            self._release_flagged(user)
            await self._slack.submit(user, chosen | (values or {}))
            await self._settle()
        self._slack.modal_stacks[user].clear()

    def _value(self, block, control):
        kind, needed = control["type"], not block.get("optional")
        if options := [option["value"] for option in options_of(control)]:
            several = kind == "checkboxes" or kind.startswith("multi")
            if several and not needed and self._random.random() < 0.7:
                return []
            return [self._pick(options)] if several else self._pick(options)
        if kind == "multi_users_select":
            return [self._pick(self._users)]
        if kind == "conversations_select" and (needed or self._random.random() < 0.15):
            return self._pick(self._channels)
        if kind == "plain_text_input" and needed and not control.get("initial_value"):
            return f"Ask at the desk about the {self._pick(PLACES)}."
        return None
