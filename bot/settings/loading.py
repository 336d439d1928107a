"""Reading settings from the settings file, a .env file and the environment, in that order."""

import difflib
import io
import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_origin

import yaml
from dotenv import dotenv_values
from pydantic import ValidationError

from bot.errors import BotError
from bot.saved_text import load_yaml, read_saved_text
from bot.settings import Settings

log = logging.getLogger(__name__)

PREFIX = "FOOTNOTE_"
CONFIG_VARIABLE = "FOOTNOTE_CONFIG"
_UNPREFIXED = ("slack_", "openai_", "port", "redis_url", "database_url")
# Any other variable that is empty counts as unset.
_OFF_WHEN_EMPTY = ("ocr_languages",)


def variable_for(name: str) -> str:
    return name.upper() if name.startswith(_UNPREFIXED) else PREFIX + name.upper()


def load_settings(overrides: Mapping[str, Any] | None = None) -> Settings:
    """The settings of this process, with `overrides` (by setting name) on top."""
    environment = {**_dotenv(Path(".env")), **os.environ}
    # The S3 client reads these itself.
    os.environ.update({k: v for k, v in environment.items() if k.startswith("AWS_")})
    config = environment.get(CONFIG_VARIABLE)
    path = Path(config or "footnote.yaml").expanduser()
    from_file = _read_file(path) if config or path.exists() else {}
    from_environment = {
        name: text.strip()
        for name in Settings.model_fields
        if (text := environment.get(variable_for(name))) is not None
        if text.strip() or name in _OFF_WHEN_EMPTY
    }
    _warn_of_misspellings(environment)
    places = {name: f"{name} in {path}" for name in from_file}
    places |= {name: variable_for(name) for name in from_environment}
    places |= {name: name for name in overrides or {}}
    return _validated({**from_file, **from_environment, **(overrides or {})}, places)


def overridden(settings: Settings, overrides: Mapping[str, Any]) -> Settings:
    """Values may be text, as in a variable."""
    return _validated({**dict(settings), **overrides}, {name: name for name in overrides})


def _validated(values: Mapping[str, Any], places: Mapping[str, str]) -> Settings:
    """`places` says where each value came from."""
    try:
        return Settings.model_validate({name: _typed(name, values[name]) for name in values})
    except ValidationError as error:
        raise BotError(_explain(error, places)) from None


def _dotenv(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    values = dotenv_values(stream=io.StringIO(read_saved_text(path)))
    return {name: value for name, value in values.items() if value is not None}


def _read_file(path: Path) -> dict[str, Any]:
    values = load_yaml(path) or {}
    if not isinstance(values, dict):
        raise BotError(f"{path} should hold one `name: value` a line. See docs/settings.md.")
    return {str(name): value for name, value in values.items() if value is not None}


def _typed(name: str, value: Any) -> Any:
    """Lists and mappings arrive as text from the environment."""
    field = Settings.model_fields.get(name)
    if field is None or not isinstance(value, str):
        return value
    container = get_origin(field.annotation)
    if container is tuple:
        return [part.strip() for part in value.split(",") if part.strip()]
    if container is dict:
        try:
            return yaml.safe_load(value)
        except (yaml.YAMLError, ValueError):
            return value
    return value


def _warn_of_misspellings(environment: Mapping[str, str]) -> None:
    # Only near misses: Kubernetes sets FOOTNOTE_* variables of its own for a service of that name.
    known = [CONFIG_VARIABLE, *map(variable_for, Settings.model_fields)]
    for variable in environment:
        if variable.startswith(PREFIX) and variable not in known:
            bare = variable.removeprefix(PREFIX)
            close = difflib.get_close_matches(variable, known, n=1, cutoff=0.92)
            for meant in [bare] if bare in known and bare != "PORT" else close:
                log.warning("%s is not a setting. Did you mean %s?", variable, meant)


def _explain(error: ValidationError, places: Mapping[str, str]) -> str:
    problem = error.errors()[0]
    name = str(problem["loc"][0]) if problem["loc"] else ""
    place = places.get(name, "The settings")
    if problem["type"] == "extra_forbidden":
        close = difflib.get_close_matches(name, Settings.model_fields, n=1)
        advice = f"Did you mean {close[0]}?" if close else "docs/settings.md lists them all."
        return f"{place} is not a setting. {advice}"
    reason = problem["msg"].removeprefix("Value error, ")
    return f"{place} can't be used: {reason[0].lower()}{reason[1:]}. See docs/settings.md."
