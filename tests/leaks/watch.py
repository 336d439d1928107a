"""Who may know each planted secret, worked out from Slack's side, and who was shown it."""

import re
from collections import Counter, defaultdict

from tests.fake_slack import BOT_USER, content

SECRET = re.compile(r"k(?:title|text|asked)(\d+)x")
_BROAD_ROLES = {
    "everyone": ("member", "admin", "guest", "outsider"),
    "company": ("member", "admin", "guest"),
    "workspace": ("member", "admin"),
}


def secrets_in(text):
    """By number. A document has one in its title and one in its text; a question has one."""
    return set(map(int, SECRET.findall(text)))


class LeakError(AssertionError):
    pass


class Watch:
    def __init__(self, slack):
        self.scopes = {}
        """Each secret's scope. A removed document keeps its last."""
        self.shown = Counter()
        """How often secrets rightly reached each kind of surface."""
        self._slack = slack
        self._earlier_scopes = {}
        self._sightings = []
        self._replays = []
        self._in_message = defaultdict(set)
        show, set_view = slack.show, slack.set_view

        def showing(message):
            self._note_message(message)
            show(message)

        def setting(view, body, kind):
            self.note(kind, [view.user], content.every_string(body))
            return set_view(view, body, kind)

        slack.show, slack.set_view = showing, setting

    def readers_of(self, channel):
        return [user for user in self._people() if self._slack.can_read(user, channel)]

    def note(self, surface, readers, text, channel=None):
        self._sightings.append((surface, readers, secrets_in(text), channel))

    def note_replay(self, audiences, prompt):
        self._replays.append((audiences, secrets_in(prompt)))

    def may_know(self, user, secret):
        return self._holds(user, self.scopes[secret], None)

    def judge(self):
        """Check the step that has just ended. What it re-scoped may be judged by either scope."""
        sightings, self._sightings = self._sightings, []
        for surface, readers, secrets, channel in sightings:
            for secret in secrets & self.scopes.keys():
                scopes = {self.scopes[secret], self._earlier_scopes.get(secret, "")}
                for user in readers:
                    if not any(self._holds(user, scope, channel) for scope in scopes):
                        who = self._slack.users[user]
                        raise LeakError(
                            f"{who.name} ({who.role}) saw secret {secret} of {self.scopes[secret]} "
                            f"in a {surface}\n{self._slack.dump()}"
                        )
                self.shown[surface] += 1
        self._judge_replays()
        self._earlier_scopes = dict(self.scopes)
        self._slack.forget_seen()

    def _judge_replays(self):
        """One case's audience must be allowed all that is in a prompt."""
        replays, self._replays = self._replays, []
        for audiences, secrets in replays:
            needed = {self.scopes[secret] for secret in secrets & self.scopes.keys()}
            if not any(needed <= audience for audience in audiences):
                raise LeakError(f"a replay's prompt drew on {needed}\n{self._slack.dump()}")
            self.shown["replay's prompt"] += len(secrets)

    def _note_message(self, message):
        """An edit is judged by what it adds: whoever joins a channel can read its past."""
        if message.user != BOT_USER:
            return
        secrets = secrets_in(content.every_string([message.text, message.blocks, message.metadata]))
        new = secrets - self._in_message[message.ts]
        self._in_message[message.ts] |= secrets
        if message.only_for:
            self._sightings.append(("private message", [message.only_for], new, None))
        else:
            surface = "DM" if message.channel.startswith("D") else "channel message"
            self._sightings.append(
                (surface, self.readers_of(message.channel), new, message.channel)
            )

    def _holds(self, user, scope, shown_in):
        kind, _, subject = scope.partition(":")
        if kind == "channel":
            return subject == shown_in or user in self._slack.channels[subject].members
        if kind == "user":
            return subject == user
        return self._slack.users[user].role in _BROAD_ROLES.get(kind, ())

    def _people(self):
        return [user.id for user in self._slack.users.values() if user.role != "bot"]
