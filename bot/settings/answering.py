"""Settings for the chat model and for writing answers."""

from urllib.parse import urlsplit

from pydantic import Field, JsonValue, SecretStr, field_validator

from bot.settings.group import Group


class AnsweringSettings(Group):
    """Answers"""

    openai_api_key: SecretStr | None = None
    """The chat server's key. With neither a key nor a base URL, answers are quoted."""

    openai_base_url: str | None = None
    """Any chat-completions server, such as `http://localhost:11434/v1`. It may need no key."""

    model: str = Field("gpt-6-luna", min_length=1)
    """The chat model's name; on Azure, the deployment's."""

    model_options: dict[str, JsonValue] = Field(default_factory=dict)
    """More fields for each request, such as `temperature` or `reasoning_effort`. A `max_tokens`
    or `max_completion_tokens` here replaces the default cap on a reply."""

    model_context_tokens: int = Field(4096, ge=1024)
    """The chat model's context window. Passages fill a prompt up to three quarters of it."""

    model_timeout_seconds: float = Field(40, gt=0, le=280)
    """How long one question waits for the chat model, over all calls, before it is quoted."""

    decline_below: float = Field(0.5, ge=0, le=1)
    """Decline when the confidence that the passages hold an answer is under this.
    `footnote eval calibrate` works it out from your own cases."""

    entailment_model: str = Field("cross-encoder/nli-deberta-v3-xsmall", min_length=1)
    """The NLI cross-encoder, by name or folder, that checks what the chat model writes and matches
    questions to verified answers."""

    @field_validator("openai_api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("has a character that no key has; copy the key again")
        return SecretStr(text) if text else None

    @field_validator("openai_base_url")
    @classmethod
    def _is_a_web_address(cls, url: str | None) -> str | None:
        if not url or not url.strip():
            return None
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be a URL such as http://localhost:11434/v1")
        return url.strip()

    @field_validator("model_options")
    @classmethod
    def _leaves_the_request_alone(cls, options: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := options.keys() & {"model", "messages", "stream", "n"}:
            raise ValueError(f"cannot set {', '.join(sorted(taken))}")
        return options
