"""Block Kit's limits. Each check raises the error that Slack would answer with."""

import json
import re

from tests.fake_slack.content import controls, nodes
from tests.fake_slack.model import RefusedError

# Slack doesn't say what it counts. The blocks' compact JSON is the strictest reading.
ALL_BLOCKS_CHARACTERS = 13_200
MARKDOWN_CHARACTERS = 12_000
VIEW_BYTES = 250_000
MARKDOWN_OWN_BLOCK = re.compile(r"^(?:#{1,6} .*|-{3,}|(?:\|.*\n?)+)$", re.MULTILINE)

SHARED_BLOCKS = {"section", "context", "actions", "header", "divider", "image", "input"}
VIEW_BLOCKS = SHARED_BLOCKS | {"rich_text", "video"}
MESSAGE_BLOCKS = VIEW_BLOCKS | {"markdown", "context_actions", "table", "file"}

# The greatest length of a field, or of its text or list. None of them may be empty.
ANY_NODE = {"action_id": 255, "block_id": 255, "callback_id": 255, "placeholder": 150}
LENGTHS = {
    "section": {"text": 3000, "fields": 10},
    "context": {"elements": 10},
    "actions": {"elements": 25},
    "context_actions": {"elements": 5},
    "header": {"text": 150},
    "button": {"text": 75, "value": 2000, "url": 3000},
    "input": {"label": 2000, "hint": 2000},
    "mrkdwn": {"text": 3000},
    "plain_text": {"text": 3000},
    "text": {"text": ALL_BLOCKS_CHARACTERS},
    "markdown": {"text": MARKDOWN_CHARACTERS},
    "modal": {"title": 24, "submit": 24, "close": 24},
    "static_select": {"options": 100, "option_groups": 100},
    "multi_static_select": {"options": 100, "option_groups": 100},
    "overflow": {"options": 5},
    "radio_buttons": {"options": 10},
    "checkboxes": {"options": 10},
}
REQUIRED = {
    "context": ["elements"],
    "actions": ["elements"],
    "header": ["text"],
    "button": ["text"],
    "input": ["label", "element"],
    "mrkdwn": ["text"],
    "plain_text": ["text"],
    "markdown": ["text"],
    "modal": ["title"],
    "feedback_buttons": ["positive_button", "negative_button"],
}
PLAIN_ONLY = {
    "header": ["text"],
    "button": ["text"],
    "input": ["label", "hint"],
    "modal": ["title", "submit", "close"],
}
RANGES = {"max_files": (1, 10), "min_length": (0, 3000), "max_length": (1, 3000)}


def check_message(payload, *, is_update=False):
    text, blocks = payload.get("text") or "", payload.get("blocks") or []
    if not (text or blocks or payload.get("attachments")):
        raise RefusedError("no_text", ["neither text nor blocks"])
    if is_update and len(text) > 4000:
        raise RefusedError("msg_too_long", [f"text has {len(text)} characters, over 4000"])
    markdown = [block.get("text", "") for block in blocks if block.get("type") == "markdown"]
    breaches = list(_block_breaches(blocks, MESSAGE_BLOCKS))
    count = len(blocks) + sum(_pieces(each) - 1 for each in markdown)
    if count > 50:
        breaches.append(f"{count} blocks, over 50")
    if sum(map(len, markdown)) > MARKDOWN_CHARACTERS:
        breaches.append(f"markdown blocks hold over {MARKDOWN_CHARACTERS} characters")
    if any(node.get("type") == "file_input" for node in nodes(blocks)):
        breaches.append("file_input outside a modal")
    if breaches:
        raise RefusedError("invalid_blocks", breaches)
    if (size := len(_compact(blocks))) > ALL_BLOCKS_CHARACTERS:
        breach = f"blocks have {size} characters, over {ALL_BLOCKS_CHARACTERS}"
        raise RefusedError("msg_blocks_too_long", [breach])


def check_view(view, expected_type):
    blocks = view.get("blocks") or []
    breaches = [*_node_breaches(view), *_block_breaches(blocks, VIEW_BLOCKS)]
    if view.get("type") != expected_type or "blocks" not in view:
        breaches.append(f"the view must be a {expected_type} with blocks")
    if len(blocks) > 100:
        breaches.append(f"{len(blocks)} blocks, over 100")
    if len(view.get("private_metadata") or "") > 3000:
        breaches.append("private_metadata is over 3000")
    has_input = any(block.get("type") == "input" for block in blocks)
    if expected_type == "modal" and has_input and "submit" not in view:
        breaches.append("a modal with an input block needs submit")
    if breaches:
        raise RefusedError("invalid_arguments", breaches)
    if len(_compact(view).encode()) > VIEW_BYTES:
        raise RefusedError("view_too_large", [f"the view is over {VIEW_BYTES} bytes"])


def options_of(control):
    groups = control.get("option_groups") or [control]
    return [option for group in groups for option in group.get("options") or []]


def _block_breaches(blocks, allowed):
    yield from _repeats("block_id", blocks)
    for block in blocks:
        kind = block.get("type")
        if kind not in allowed:
            yield f"a {kind} block is not allowed here"
        if kind == "section" and "text" not in block and "fields" not in block:
            yield "a section needs text or fields"
        if kind == "section" and isinstance(block.get("text"), str):
            yield "section.text must be a text object"
        yield from _repeats("action_id", [control for _, control in controls([block])])
        for node in nodes(block):
            yield from _node_breaches(node)
            if node.get("type") == "file_input" and kind != "input":
                yield "file_input outside an input block"


def _node_breaches(node):
    kind = node.get("type")
    yield from _lengths(kind, node, ANY_NODE | LENGTHS.get(kind, {}))
    yield from (f"{kind} lacks {key}" for key in REQUIRED.get(kind, []) if key not in node)
    for key in [*PLAIN_ONLY.get(kind, []), "placeholder"]:
        if key in node and not (isinstance(node[key], dict) and node[key]["type"] == "plain_text"):
            yield f"{kind}.{key} must be a plain_text object"
    for key, (least, most) in RANGES.items():
        if not least <= node.get(key, least) <= most:
            yield f"{kind}.{key} is outside {least} to {most}"
    for each in node.get("fields") or []:
        yield from _lengths("field", each, {"text": 2000})
    for key in node.keys() & {"positive_button", "negative_button"}:
        yield from _lengths(key, node[key], {"text": 75, "value": 2000})
    if kind:
        options = options_of(node)
        for option in options:
            yield from _lengths("option", option, {"text": 75, "value": 150, "description": 75})
        initial = [node["initial_option"]] if "initial_option" in node else []
        if options and any(each not in options for each in node.get("initial_options", initial)):
            yield f"{kind} starts on an option that it doesn't offer"


def _lengths(name, node, limits):
    for key in limits.keys() & node.keys():
        value = node[key].get("text") if isinstance(node[key], dict) else node[key]
        if not isinstance(value, str | list):
            yield f"{name}.{key} is {value!r}"
        elif len(value) > limits[key] or not (value or key == "callback_id"):
            yield f"{name}.{key} has length {len(value)}, outside 1 to {limits[key]}"


def _repeats(key, siblings):
    ids = [each[key] for each in siblings if key in each]
    return [f"{key} {each!r} is repeated" for each in dict.fromkeys(ids) if ids.count(each) > 1]


def _pieces(markdown):
    """Headings, rules and tables become blocks, and so does the text between them."""
    between = MARKDOWN_OWN_BLOCK.split(markdown)
    return max(1, len(between) - 1 + sum(bool(part.strip()) for part in between))


def _compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
