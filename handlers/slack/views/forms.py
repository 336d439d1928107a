"""The parts of a modal, and reading back what was entered in them."""

from collections.abc import Mapping, Sequence
from typing import Any

from handlers.slack.api import Payload
from handlers.slack.messages import well_formed
from handlers.slack.views.blocks import Block, plain


def modal(
    callback_id: str, title: str, blocks: Sequence[Block], submit: str | None, metadata: str = ""
) -> Payload:
    view = {
        "type": "modal",
        "callback_id": callback_id,
        "title": plain(title, 24),
        "close": plain("Close"),
        "private_metadata": metadata,
        "blocks": list(blocks),
    }
    return view | {"submit": plain(submit, 24)} if submit else view


def field(
    name: str, label: str, element: Payload, *, hint: str = "", required: bool = False
) -> Block:
    block = {
        "type": "input",
        "block_id": name,
        "label": plain(label, 2000),
        "optional": not required,
        "element": element | {"action_id": name},
    }
    return block | {"hint": plain(hint, 2000)} if hint else block


def text_box(*, multiline: bool = False, initial: str = "") -> Payload:
    element = {"type": "plain_text_input", "multiline": multiline}
    return element | {"initial_value": initial[:3000]} if initial else element


def choice(labels: Mapping[str, str], chosen: str | None = None) -> Payload:
    element: Payload = {"type": "static_select", "options": _options(labels)}
    if chosen is not None and chosen in labels:
        element["initial_option"] = _options({chosen: labels[chosen]})[0]
    return element


def tick_box(label: str, *, ticked: bool = False) -> Payload:
    options = _options({"yes": label})
    element = {"type": "checkboxes", "options": options}
    return element | {"initial_options": options} if ticked else element


def entered(view: Payload) -> dict[str, Any]:
    """Each field's value by name: text, an id, a list of ids, or None."""
    return {
        name: _value(next(iter(states.values())))
        for name, states in view["state"]["values"].items()
        if states
    }


def _options(labels: Mapping[str, str]) -> list[Payload]:
    return [{"text": plain(label), "value": value} for value, label in labels.items()]


def _value(state: Payload) -> Any:
    if option := state.get("selected_option"):
        return option["value"]
    if options := state.get("selected_options"):
        return [each["value"] for each in options]
    if files := state.get("files"):
        return [each["id"] for each in files]
    if text := (state.get("value") or "").strip():
        return well_formed(text)
    return next((v for name, v in state.items() if name.startswith("selected_") and v), None)
