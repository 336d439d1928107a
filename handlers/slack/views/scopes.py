"""Scopes in people's words."""

from bot.access import COMPANY, EVERYONE, WORKSPACE, Scope, channel_of, channel_scope, user_scope
from bot.people import Conversation, Standing
from handlers.slack.readers import is_dm

NOT_INVITED = "I'm not in this conversation, so I can't answer here. Invite me: /invite @Footnote"

_BROAD = {
    WORKSPACE: "Full members of the workspace",
    COMPANY: "The company: full members and guests",
    EVERYONE: "Everyone, other organisations too",
}


def readers_of(scope: Scope) -> str:
    """As mrkdwn. A person's scope is only ever shown to that person."""
    if channel := channel_of(scope):
        return f"members of <#{channel}>"
    return _BROAD[scope][0].lower() + _BROAD[scope][1:] if scope in _BROAD else "only you"


def scope_choices(user: str, channel: str | None, current: Scope) -> dict[str, str]:
    choices: dict[str, str] = dict(_BROAD.items())
    if channel_of(current):
        choices[current] = "The conversation that has it now"
    if channel and not is_dm(channel):
        choices[channel_scope(channel)] = "Members of this conversation"
    return choices | {user_scope(user): "Only me"}


def limit_of(conversation: Conversation) -> str | None:
    """Why replies here draw on less than usual, and what to do about it."""
    match conversation.least_standing:
        case Standing.GUEST:
            return (
                "A guest is in this conversation, so my replies here use only documents for the "
                "company, for everyone, or for this conversation. To have another one used here, "
                "change who can see it to one of those. Full members can also ask me in a DM."
            )
        case Standing.OUTSIDER:
            return (
                "This conversation is, or is about to be, shared with people outside the company, "
                "so my replies here use only documents for everyone or for this conversation. To "
                "have another one used here, change who can see it to one of those. Full members "
                "can also ask me in a DM."
            )
    return None
