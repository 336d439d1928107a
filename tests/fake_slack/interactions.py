"""Commands, clicks, shortcuts and forms, and what Slack does with the app's answers to them."""

import html
import re
import time
from dataclasses import dataclass, field, replace

from tests.fake_slack import content, forms
from tests.fake_slack.model import APP_ID, TEAM, Message, RefusedError, View
from tests.fake_slack.people import NOT_SENT

RESPONSE_URL_USES = 5
RESPONSE_URL_SECONDS = 30 * 60


@dataclass
class Grant:
    """A trigger or a response URL."""

    user: str
    channel: str | None = None
    clicked: Message | None = None
    uses: int = 0
    issued: float = field(default_factory=time.monotonic)


class Interactions:
    async def command(self, user, channel, text="", *, name="/footnote", escape=True):
        """Type a slash command. URLs, `@name`, `#name` and `&<>` are escaped as Slack would."""
        assert self.users[user].role != "outsider", "outsiders can't run an app's commands"
        payload = {
            "command": name,
            "text": self._escaped(text) if escape else text,
            "user_id": user,
            "user_name": self.users[user].name,
            "channel_id": channel,
            "channel_name": self.channels[channel].name,
            "team_id": TEAM,
            "api_app_id": APP_ID,
            "is_enterprise_install": "false",
            "trigger_id": self._trigger(user),
            "response_url": self._response_url(user, channel),
        }
        ack = await self.deliver("slash_commands", payload)
        if not (ack.ok and ack.body):
            return ack
        body = ack.body if isinstance(ack.body, dict) else {"text": ack.body}
        if body.get("response_type") == "in_channel":
            self.add_message(user, channel, f"{name} {text}")
        try:
            return replace(ack, ts=self._respond(Grant(user, channel), body).ts, channel=channel)
        except RefusedError as refusal:
            self.note_breaches("command ack", refusal)
            return ack

    async def click(self, user, action_id, *, on=None, value=None):
        """Press a button, or choose `value` (an option's value or label, or an id) in a menu.

        `action_id` may be a button's label. `on` is a Message or a View; by default the user's
        modal is searched, then their messages from the newest, then their Home. Among buttons
        that share an action_id, `value` picks one.
        """
        surface, block, control = self._find_control(user, action_id, on, value)
        action = {"action_id": control["action_id"], "block_id": block["block_id"]}
        if control["type"] == "feedback_buttons":
            action |= {"type": control["type"], "value": value}
        elif control["type"].endswith("button"):
            action |= {key: control[key] for key in ("type", "text", "value") if key in control}
        else:
            action |= forms.state_of(control, self.files, value)
            if isinstance(surface, View):
                surface.chosen[block["block_id"], control["action_id"]] = value
        payload = self._interaction("block_actions", user) | self._source(user, surface)
        payload["actions"] = [{**action, "action_ts": self.new_ts()}]
        return await self.deliver("interactive", payload)

    async def shortcut(self, user, callback_id, channel, ts):
        """Run a message shortcut."""
        assert self.users[user].role != "outsider", "outsiders can't run an app's shortcuts"
        payload = self._interaction("message_action", user) | {
            "callback_id": callback_id,
            "channel": {"id": channel, "name": self.channels[channel].name},
            "message_ts": ts,
            "message": self.channels[channel].messages[ts].wire(),
            "response_url": self._response_url(user, channel),
        }
        return await self.deliver("interactive", payload)

    async def submit(self, user, values=None):
        """Submit the open modal. `values` maps a block_id to text, an option's value or label,
        an id, or a list of those (files too). Other fields keep their defaults."""
        view = self.modal(user)
        assert view and "submit" in view.body, f"there is no form to submit\n{self.dump()}"
        state = forms.view_state(view, self.files, values or {}, submitting=True)
        payload = self._interaction("view_submission", user)
        payload |= {"view": view.wire(state), "response_urls": []}
        ack = await self.deliver("interactive", payload)
        if ack.ok:
            try:
                self._after_submission(view, ack.body if isinstance(ack.body, dict) else {})
            except RefusedError as refusal:
                self.note_breaches("submission ack", refusal)
        return ack

    async def close_modal(self, user):
        view = self.modal_stacks[user].pop()
        if view.body.get("notify_on_close"):
            payload = self._interaction("view_closed", user) | {"view": view.wire()}
            return await self.deliver("interactive", payload | {"is_cleared": False})
        return NOT_SENT

    def use_response_url(self, key, body):
        grant = self.response_urls[key]
        if time.monotonic() - grant.issued > RESPONSE_URL_SECONDS:
            raise RefusedError("expired_url", ["used after 30 minutes"])
        if grant.uses == RESPONSE_URL_USES:
            raise RefusedError("used_url", [f"used over {RESPONSE_URL_USES} times"])
        grant.uses += 1
        if grant.clicked and body.get("delete_original"):
            grant.clicked.deleted = True
        elif grant.clicked and body.get("replace_original") is not False:
            self.edit_as_app(grant.clicked, body)
        else:
            self._respond(grant, body)
        return {}

    def note_breaches(self, where, refusal):
        self.violations += [f"{where}: {refusal.code}: {each}" for each in refusal.breaches]

    def _respond(self, grant, body):
        only_for = None if body.get("response_type") == "in_channel" else grant.user
        return self.post_as_app(grant.channel, body, only_for=only_for)

    def _after_submission(self, view, body):
        action, stack = body.get("response_action"), self.modal_stacks[view.user]
        view.errors = body["errors"] if action == "errors" else {}
        if action == "errors":
            self.sightings[view.user][True, content.every_string(view.errors)] = None
            inputs = {block["block_id"] for block in view.blocks if block["type"] == "input"}
            if unknown := view.errors.keys() - inputs:
                raise RefusedError("invalid_arguments", [f"errors name no input: {unknown}"])
        elif action == "update":
            self.set_view(view, body["view"], "modal")
        elif action:
            raise RefusedError("invalid_arguments", [f"the stand-in has no action {action!r}"])
        elif view in stack:
            stack.remove(view)

    def _find_control(self, user, name, on, value):
        surfaces = [on] if on else [self.modal(user), *self._inbox(user), self.home(user)]
        for surface in filter(None, surfaces):
            for block, control in content.controls(surface.blocks):
                is_button = control["type"] == "button"
                if name not in (control["action_id"], is_button and control["text"]["text"]):
                    continue
                if is_button and value not in (None, control.get("value")):
                    continue
                if control["type"] == "overflow" and not forms.find_option(control, value):
                    continue
                return surface, block, control
        raise AssertionError(f"{user} sees no control {name!r} (value {value!r})\n{self.dump()}")

    def _inbox(self, user):
        posted = [each for each in self.bot_messages() if self.can_read(user, each.channel)]
        return sorted(posted + self.ephemerals(user), key=lambda each: each.ts, reverse=True)

    def _source(self, user, surface):
        if isinstance(surface, View):
            view = surface.wire(forms.view_state(surface, self.files, {}))
            return {"container": {"type": "view", "view_id": surface.id}, "view": view}
        channel, is_ephemeral = surface.channel, surface.only_for is not None
        container = {"type": "message", "message_ts": surface.ts, "channel_id": channel}
        if surface.thread_ts and not is_ephemeral:
            container["thread_ts"] = surface.thread_ts
        return {
            "container": {**container, "is_ephemeral": is_ephemeral},
            "channel": {"id": channel, "name": self.channels[channel].name},
            "response_url": self._response_url(user, channel, surface),
            "state": {"values": {}},
            **({} if is_ephemeral else {"message": surface.wire(with_metadata=True)}),
        }

    def _interaction(self, kind, user):
        person = self.users[user]
        return {
            "type": kind,
            "api_app_id": APP_ID,
            "team": {"id": TEAM, "domain": "team"},
            "user": {"id": user, "name": person.name, "team_id": person.team},
            "is_enterprise_install": False,
            "trigger_id": self._trigger(user),
        }

    def _trigger(self, user):
        key = self.new_id("trigger")
        self.triggers[key] = Grant(user)
        return key

    def _response_url(self, user, channel, clicked=None):
        key = self.new_id("R")
        self.response_urls[key] = Grant(user, channel, clicked)
        return f"{self.url}/respond/{key}"

    def _escaped(self, text):
        tokens = {f"@{user.name}": f"<@{user.id}|{user.name}>" for user in self.users.values()}
        for group in self.groups.values():
            tokens[f"@{group['handle']}"] = f"<!subteam^{group['id']}|@{group['handle']}>"
        for channel in self.channels.values():
            label = channel.name if channel.kind == "public" else ""
            tokens[f"#{channel.name}"] = f"<#{channel.id}|{label}>"
        return re.sub(
            r"(https?://\S+)|(?<!\S)[@#][\w-]+",
            lambda match: f"<{match[0]}>" if match[1] else tokens.get(match[0], match[0]),
            html.escape(text, quote=False),
        )
