"""Turning simple values into the state that Slack reports for a field or a menu."""

from tests.fake_slack.content import controls
from tests.fake_slack.limits import options_of

TYPED_CHARACTERS = 3000
# For each kind of control: the key of its value, and the key of its default.
FIELDS = {
    "static_select": ("selected_option", "initial_option"),
    "radio_buttons": ("selected_option", "initial_option"),
    "overflow": ("selected_option", None),
    "multi_static_select": ("selected_options", "initial_options"),
    "checkboxes": ("selected_options", "initial_options"),
    "conversations_select": ("selected_conversation", "initial_conversation"),
    "multi_conversations_select": ("selected_conversations", "initial_conversations"),
    "channels_select": ("selected_channel", "initial_channel"),
    "multi_channels_select": ("selected_channels", "initial_channels"),
    "users_select": ("selected_user", "initial_user"),
    "multi_users_select": ("selected_users", "initial_users"),
    "datepicker": ("selected_date", "initial_date"),
    "timepicker": ("selected_time", "initial_time"),
    "file_input": ("files", None),
}
TEXT_FIELD = ("value", "initial_value")
DEFAULT = object()


def find_option(control, wanted):
    """The option with this value or label, or None."""
    matches = (o for o in options_of(control) if wanted in (o["value"], o["text"]["text"]))
    return next(matches, None)


def state_of(control, files, value=DEFAULT):
    key, default_key = FIELDS.get(control["type"], TEXT_FIELD)
    if value is DEFAULT:
        value = control.get(default_key)
    elif not value:
        value = None
    elif key == "selected_option":
        value = _option(control, value)
    elif key == "selected_options":
        value = [_option(control, each) for each in value]
    elif key == "files":
        assert len(value) <= control.get("max_files", 10), "Slack would refuse so many files"
        value = [files[each].wire() for each in value]
    elif key == "value":
        assert len(value) <= control.get("max_length", TYPED_CHARACTERS), "too long to type"
    return {"type": control["type"], key: value or ([] if key.endswith("s") else None)}


def view_state(view, files, values, *, submitting=False):
    """A view's `state.values`, with `values` (by block_id) over the defaults."""
    state = {}
    for block, control in controls(view.blocks):
        if control["type"] in ("button", "overflow"):
            continue
        block_id = block["block_id"]
        chosen = view.chosen.get((block_id, control["action_id"]), DEFAULT)
        if isinstance(chosen, str) and options_of(control) and not find_option(control, chosen):
            chosen = DEFAULT  # The view has changed since, and no longer offers it.
        field = state_of(control, files, values.get(block_id, chosen))
        state.setdefault(block_id, {})[control["action_id"]] = field
        if submitting and block["type"] == "input" and not block.get("optional"):
            is_filled = any(value for key, value in field.items() if key != "type")
            assert is_filled, f"Slack won't submit while the required {block_id!r} is empty"
    assert values.keys() <= state.keys(), f"the fields are {list(state)}, not {list(values)}"
    return state


def _option(control, wanted):
    option = find_option(control, wanted)
    assert option, f"no option {wanted!r} among {[o['value'] for o in options_of(control)]}"
    return option
