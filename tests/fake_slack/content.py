"""What blocks show, and which parts of them Slack would treat as live."""

import re

TOKEN = re.compile(r"<(?:[@#!]|[a-z][a-z0-9+.-]*:)[^<>\n]+>")
BARE_BROADCAST = re.compile(r"(?<!\w)@(?:here|channel|everyone)\b")
MARKDOWN_LINK = re.compile(r"(?<!\\)\]\(([^)\s]+)")
URL = re.compile(r"https?://[^\s<>|)]+")
RICH_MENTIONS = {
    "user": "<@{user_id}>",
    "usergroup": "<!subteam^{usergroup_id}>",
    "broadcast": "<!{range}>",
    "channel": "<#{channel_id}>",
    "link": "<{url}>",
}
CONTROLS = ("button", "overflow", "checkboxes", "_buttons", "_button", "_select", "_input")


def nodes(value):
    """Every object inside `value`, in reading order."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from nodes(item)


def is_control(node):
    return str(node.get("type")).endswith((*CONTROLS, "picker"))


def controls(blocks):
    """Each (block, button or menu or field)."""
    return [(block, node) for block in blocks for node in nodes(block) if is_control(node)]


def shown_text(value):
    """The words on screen, a line for each text object, with Slack's escapes left in."""
    lines = []
    for node in nodes(value):
        if node.get("type") in RICH_MENTIONS:
            lines.append(_rich_token(node))
        keys = ("text", "alt_text", "initial_value")
        lines += [node[key] for key in keys if isinstance(node.get(key), str)]
    return "\n".join(lines)


def every_string(value):
    """All that reaches a person's client, button values and metadata included."""
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key != "type"]
    if isinstance(value, list):
        return "\n".join(filter(None, map(every_string, value)))
    return value if isinstance(value, str) else ""


def live_tokens(payload, group_handles=()):
    """The mentions and links that Slack would act on in a message or a view."""

    def bare(text):
        named = [f"@{name}" for name in group_handles if re.search(rf"(?<!\w)@{name}\b", text)]
        return BARE_BROADCAST.findall(text) + named

    text = payload.get("text") or ""
    found = TOKEN.findall(text) if payload.get("mrkdwn") is not False else []
    if payload.get("link_names") or payload.get("parse") == "full":
        found += bare(text)
    for node in nodes([payload.get("blocks"), payload.get("attachments")]):
        kind = node.get("type")
        if kind in ("mrkdwn", "markdown"):
            found += TOKEN.findall(node["text"])
            found += [] if node.get("verbatim") else bare(node["text"])
        if kind == "markdown":
            found += [f"<{url}>" for url in MARKDOWN_LINK.findall(node["text"])]
        if kind in RICH_MENTIONS:
            found.append(_rich_token(node))
    return found


def is_ping(token):
    return token.startswith(("@", "<@", "<!")) and not token.startswith("<!date")


def fetched_urls(payload, *, unfurling):
    """The URLs that Slack's servers would fetch. Images are fetched whatever the flags say."""
    urls = URL.findall(payload.get("text") or "") if unfurling else []
    for node in nodes(payload.get("blocks")):
        if "image_url" in node:
            urls.append(node["image_url"])
        if unfurling and node.get("type") in ("mrkdwn", "markdown", "link"):
            urls += URL.findall(node.get("url") or node["text"])
    return list(dict.fromkeys(urls))


def _rich_token(node):
    return RICH_MENTIONS[node["type"]].format_map(node)
