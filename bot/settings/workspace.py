"""Settings for the Slack workspace and for who may do what in it."""

from typing import Annotated, Literal

from pydantic import SecretStr, StringConstraints, field_validator

from bot.settings.group import Group

UserId = Annotated[str, StringConstraints(pattern=r"^[UW][A-Za-z0-9_]+$")]


class WorkspaceSettings(Group):
    """Slack and access"""

    slack_bot_token: SecretStr | None = None
    """The bot's token, which starts with `xoxb-`."""
    slack_app_token: SecretStr | None = None
    """An app-level token (`xapp-`). With it Footnote uses Socket Mode, and without it HTTP."""
    slack_signing_secret: SecretStr | None = None
    """Checks that HTTP requests come from Slack. HTTP mode needs it."""
    slack_api_url: str = "https://slack.com/api/"
    """The Web API's base, such as GovSlack's."""
    reviewers: tuple[UserId, ...] = ()
    """Slack user ids who review flags, besides workspace admins."""
    default_scope: Literal["workspace", "company"] = "workspace"
    """The scope of what is added from the terminal or an unshared public channel: `workspace` or
    `company`."""
    broad_scopes_for_reviewers: bool = False
    """Whether only reviewers may use the scopes `workspace`, `company` and `everyone`."""

    @field_validator("slack_api_url")
    @classmethod
    def _base_url(cls, url: str) -> str:
        if not url.startswith(("http://", "https://")):
            raise ValueError("it should look like https://slack.com/api/")
        return url.rstrip("/") + "/"
