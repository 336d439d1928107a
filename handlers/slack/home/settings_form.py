"""The form for a channel's settings, and reading it back."""

from collections.abc import Mapping, Sequence

from bot.channels import ChannelSettings
from handlers.slack.api import Payload
from handlers.slack.views.blocks import Block, plain, section
from handlers.slack.views.forms import field, modal, text_box, tick_box

SETTINGS_FORM = "channel_settings"

_MOST_CHOSEN = 20
_MOST_OPTIONS = 100


def settings_form(channel: str, settings: ChannelSettings, groups: Mapping[str, str]) -> Payload:
    """`groups` has each user group's handle by its id."""
    blocks = [
        section(f"How I behave in <#{channel}>."),
        field("experts", "Experts", _people(settings.experts), hint="“Ask a person” tags them."),
        *([_groups_field(groups, settings.expert_groups)] if groups else []),
        field(
            "reviewers",
            "Reviewers",
            _people(settings.reviewers),
            hint="They review this channel's flags and can change these settings.",
        ),
        field(
            "follow_ups",
            "Follow-ups",
            tick_box("Answer the asker's follow-ups without a mention", ticked=settings.follow_ups),
            hint="I keep quiet once someone else joins the thread.",
        ),
        field(
            "unprompted",
            "Help channel",
            tick_box("Answer new questions without a mention", ticked=settings.unprompted),
            hint="Only when I'm confident of the answer.",
        ),
        field(
            "tags",
            "Search only these tags",
            text_box(initial=", ".join(settings.tags)) | {"max_length": 300},
            hint="Separated by commas. A document needs one of them. Leave it empty to search all.",
        ),
        field(
            "off",
            "Off",
            tick_box("Switch me off in this channel", ticked=settings.off),
            hint="I answer no messages here. Commands still work, and so does /footnote learn.",
        ),
    ]
    return modal(SETTINGS_FORM, "Channel settings", blocks, "Save", channel)


def entered_settings(values: Payload, before: ChannelSettings) -> ChannelSettings:
    """The groups stay as they were if the form couldn't offer them."""
    tags = (" ".join(tag.split()).casefold() for tag in (values["tags"] or "").split(","))
    return ChannelSettings(
        experts=tuple(values["experts"] or ()),
        expert_groups=tuple(values.get("expert_groups", before.expert_groups) or ()),
        reviewers=tuple(values["reviewers"] or ()),
        follow_ups=bool(values["follow_ups"]),
        unprompted=bool(values["unprompted"]),
        tags=tuple(dict.fromkeys(filter(None, tags))),
        off=bool(values["off"]),
    )


def _people(chosen: Sequence[str]) -> Payload:
    element = {"type": "multi_users_select", "max_selected_items": _MOST_CHOSEN}
    return element | {"initial_users": list(chosen)} if chosen else element


def _groups_field(groups: Mapping[str, str], chosen: Sequence[str]) -> Block:
    options = [
        {"text": plain(groups[group]), "value": group}
        for group in sorted(groups, key=groups.__getitem__)
    ]
    # A menu takes a hundred options, or a hundred headings with as many under each.
    batches = [options[at : at + _MOST_OPTIONS] for at in range(0, len(options), _MOST_OPTIONS)]
    element: Payload = {
        "type": "multi_static_select",
        "max_selected_items": _MOST_CHOSEN,
        "option_groups": [{"label": plain("User groups"), "options": each} for each in batches],
    }
    if initial := [option for option in options if option["value"] in chosen]:
        element["initial_options"] = initial
    return field("expert_groups", "Groups of experts", element)
