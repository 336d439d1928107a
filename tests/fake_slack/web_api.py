"""The Web API's methods. Each takes the workspace and the arguments, and returns the answer."""

import time
from decimal import Decimal

from tests.fake_slack.model import BOT_ID, BOT_USER, KINDS, TEAM, RefusedError, View

METHODS = {}
CALLS_A_MINUTE = {}


def method(name, *, scope=None, per_minute=None):
    def register(function):
        METHODS[name] = (function, scope)
        CALLS_A_MINUTE[name] = per_minute
        return function

    return register


@method("auth.test")
def identify(slack, args):
    team = {"team": "Team", "team_id": TEAM, "url": "https://team.slack.example/"}
    bot = {"user": "footnote", "user_id": BOT_USER, "bot_id": BOT_ID}
    return {**team, **bot, "is_enterprise_install": False}


@method("apps.connections.open", per_minute=50)
def open_connection(slack, args):
    return {"url": f"{slack.url.replace('http', 'ws', 1)}/socket?ticket={slack.sockets.ticket()}"}


@method("chat.postMessage", scope="chat:write")
def post_message(slack, args):
    channel = args.get("channel")
    if channel in slack.users:
        if slack.users[channel].role in ("bot", "deactivated"):
            raise RefusedError("channel_not_found")
        channel = slack.dm_channel(channel)
    message = slack.post_as_app(_joined(slack, channel).id, args)
    return {"channel": channel, "ts": message.ts, "message": message.wire(with_metadata=True)}


@method("chat.postEphemeral", scope="chat:write", per_minute=100)
def post_ephemeral(slack, args):
    channel = _joined(slack, args.get("channel"))
    if args.get("user") not in channel.members:
        raise RefusedError("user_not_in_channel")
    return {"message_ts": slack.post_as_app(channel.id, args, only_for=args["user"]).ts}


@method("chat.update", scope="chat:write", per_minute=50)
def update_message(slack, args):
    message = _message(slack, args.get("channel"), args.get("ts"))
    if message.user != BOT_USER:
        raise RefusedError("cant_update_message")
    slack.edit_as_app(message, args, is_update=True)
    return {"channel": message.channel, "ts": message.ts, "message": message.wire()}


@method("chat.getPermalink")
def permalink(slack, args):
    message = _message(slack, args.get("channel"), args.get("message_ts"))
    link = f"https://team.slack.example/archives/{message.channel}/p{message.ts.replace('.', '')}"
    if message.thread_ts:
        link += f"?thread_ts={message.thread_ts}&cid={message.channel}"
    return {"channel": message.channel, "permalink": link}


@method("conversations.info", per_minute=50)
def conversation_info(slack, args):
    channel = _found(slack, args.get("channel"))
    slack.need_scope(f"{channel.scope_prefix}:read")
    return {"channel": channel.wire()}


@method("conversations.members", per_minute=100)
def conversation_members(slack, args):
    channel = _found(slack, args.get("channel"))
    slack.need_scope(f"{channel.scope_prefix}:read")
    return _page(slack, args, "members", channel.members, 100)


@method("conversations.history", per_minute=50)
def history(slack, args):
    messages = reversed(_readable(slack, args).messages.values())
    top = [each for each in messages if not each.thread_ts or each.subtype == "thread_broadcast"]
    return _message_page(slack, args, _within(args, top), 100)


@method("conversations.replies", per_minute=50)
def replies(slack, args):
    first = _readable(slack, args).messages.get(args.get("ts"))
    if first is None or (first.deleted and all(reply.deleted for reply in first.replies)):
        raise RefusedError("thread_not_found")
    return _message_page(slack, args, [first, *_within(args, first.replies)], 1000)


@method("users.info", scope="users:read", per_minute=100)
def user_info(slack, args):
    return {"user": _user(slack, args.get("user")).wire()}


@method("users.list", scope="users:read", per_minute=20)
def list_users(slack, args):
    users = [user.wire() for user in slack.users.values() if user.team == TEAM]
    return _page(slack, args, "members", users, 1000)


@method("users.conversations", per_minute=50)
def user_conversations(slack, args):
    user = _user(slack, args.get("user", BOT_USER))
    types = args.get("types", "public_channel").split(",")
    kinds = [kind for kind, (_, _, name) in KINDS.items() if name in types]
    for kind in kinds:
        slack.need_scope(f"{KINDS[kind][1]}:read")
    channels = [
        channel.wire()
        for channel in slack.channels.values()
        if channel.kind in kinds and user.id in channel.members and _is_visible(channel)
    ]
    return _page(slack, args, "channels", channels, 100)


@method("usergroups.list", scope="usergroups:read", per_minute=20)
def list_groups(slack, args):
    return {"usergroups": list(slack.groups.values())}


@method("files.info", scope="files:read", per_minute=100)
def file_info(slack, args):
    file = slack.files.get(args.get("file"))
    if file is None or file.deleted:
        raise RefusedError("file_deleted" if file else "file_not_found")
    return {"file": file.wire()}


@method("views.open", per_minute=100)
def open_view(slack, args):
    user = _spend_trigger(slack, args)
    view = slack.set_view(View(slack.new_id("V"), user), args["view"], "modal")
    slack.modal_stacks[user] = [view]
    return {"view": view.wire()}


@method("views.update", per_minute=100)
def update_view(slack, args):
    modals = [view for stack in slack.modal_stacks.values() for view in stack]
    for view in [*modals, *slack.homes.values()]:
        if view.id == args.get("view_id") or (
            args.get("external_id") and view.body.get("external_id") == args["external_id"]
        ):
            if args.get("hash", view.hash) != view.hash:
                raise RefusedError("hash_conflict")
            return {"view": slack.set_view(view, args["view"], view.body["type"]).wire()}
    raise RefusedError("not_found")


@method("views.publish", per_minute=100)
def publish_view(slack, args):
    user = _user(slack, args.get("user_id")).id
    view = slack.homes.get(user) or View(slack.new_id("V"), user)
    slack.homes[user] = slack.set_view(view, args["view"], "home")
    return {"view": view.wire()}


@method("agents.sessions.setStatus", scope="chat:write", per_minute=50)
def set_status(slack, args):
    _joined(slack, args.get("channel_id"))
    if args.get("status") not in ("active", "processing", "suspended", "closed"):
        raise RefusedError("invalid_arguments", [f"unknown status {args.get('status')!r}"])
    return {}


@method("assistant.threads.setSuggestedPrompts", scope="assistant:write", per_minute=100)
def suggest_prompts(slack, args):
    channel = _joined(slack, args.get("channel_id"))
    if len(args["prompts"]) > 4:
        raise RefusedError("invalid_arguments", ["over 4 prompts"])
    shown = "\n".join(f"{each['title']}\n{each['message']}" for each in args["prompts"])
    for user in channel.members:
        slack.sightings[user][True, shown] = None
    return {}


def _spend_trigger(slack, args):
    trigger = slack.triggers.get(args.get("trigger_id"))
    if trigger is None:
        raise RefusedError("invalid_trigger_id")
    if trigger.uses:
        raise RefusedError("exchanged_trigger_id", ["the trigger was used twice"])
    if time.monotonic() - trigger.issued > slack.trigger_seconds:
        raise RefusedError("expired_trigger_id", ["the trigger was used too late"])
    trigger.uses += 1
    return trigger.user


def _user(slack, user):
    if user not in slack.users:
        raise RefusedError("user_not_found")
    return slack.users[user]


def _is_visible(channel):
    return channel.kind == "public" or BOT_USER in channel.members


def _found(slack, channel):
    if channel not in slack.channels or not _is_visible(slack.channels[channel]):
        raise RefusedError("channel_not_found")
    return slack.channels[channel]


def _joined(slack, channel):
    if BOT_USER not in _found(slack, channel).members:
        raise RefusedError("not_in_channel")
    return slack.channels[channel]


def _readable(slack, args):
    slack.need_scope(f"{_found(slack, args.get('channel')).scope_prefix}:history")
    return _joined(slack, args["channel"])


def _message(slack, channel, ts):
    message = _found(slack, channel).messages.get(ts)
    if message is None or message.deleted:
        raise RefusedError("message_not_found")
    return message


def _within(args, messages):
    oldest, latest = Decimal(args.get("oldest") or 0), Decimal(args.get("latest") or "inf")
    ends = (oldest, latest) if args.get("inclusive") else ()
    return [each for each in messages if oldest < (ts := Decimal(each.ts)) < latest or ts in ends]


def _message_page(slack, args, messages, default_limit):
    page = _page(slack, args, "messages", [m for m in messages if not m.deleted], default_limit)
    with_metadata = args.get("include_all_metadata")
    page["messages"] = [message.wire(with_metadata=with_metadata) for message in page["messages"]]
    return page | {"has_more": bool(page["response_metadata"]["next_cursor"])}


def _page(slack, args, key, items, default_limit):
    prefix, _, offset = (args.get("cursor") or "at:0").partition(":")
    if prefix != "at" or not offset.isdigit():
        raise RefusedError("invalid_cursor")
    size = min(int(args.get("limit") or 0) or default_limit, slack.page_size)
    start = int(offset)
    end = start + size
    cursor = f"at:{end}" if end < len(items) else ""
    return {key: items[start:end], "response_metadata": {"next_cursor": cursor}}
