"""The parts of docs/ that are written from the code. `make docs` runs this."""

import json
import re

from pydantic_core import to_jsonable_python
from typer.main import get_command

from bot.settings import Settings
from bot.settings.loading import variable_for
from handlers.cli.main import app
from handlers.packaged import packaged

_GENERATED = re.compile(r"(?<=<!-- `make docs` writes what follows. -->\n).*", re.DOTALL)


def settings_tables():
    for group in Settings.__bases__:
        yield f"\n## {group.__doc__}\n\n| Variable | Default | Meaning |\n| --- | --- | --- |"
        for name, field in group.model_fields.items():
            assert field.description, f"{name} has no docstring"
            default = None if field.default_factory else to_jsonable_python(field.default)
            shown = default if isinstance(default, str) else json.dumps(default)
            shown = "" if default in (None, "", [], {}) else f"`{shown}`"
            yield f"| `{variable_for(name)}` | {shown} | {_cell(field.description)} |"


def command_table():
    yield "\n| Command | What it does |\n| --- | --- |"
    for path, command in _commands(get_command(app), ()):
        usage = " ".join([*path, *map(_usage, (p for p in command.params if not p.hidden))])
        summary = command.help.partition("\n\n")[0]
        yield f"| `{_cell(usage)}` | {_cell(summary)} |"


def _commands(group, path):
    for name, command in group.commands.items():
        is_group = hasattr(command, "commands")
        if not command.hidden and (not is_group or command.invoke_without_command):
            yield (*path, name), command
        if is_group:
            yield from _commands(command, (*path, name))


def _usage(parameter):
    if parameter.param_type_name == "argument":
        name = (parameter.metavar or parameter.name.upper()).strip("[]")
    else:
        name = "/".join([parameter.opts[0], *parameter.secondary_opts])
    return name if parameter.required else f"[{name}]"


def _cell(text):
    return " ".join(text.split()).replace("|", "\\|")


def pages():
    """Each page's path, and the text that it should have."""
    for name, lines in (("settings.md", settings_tables()), ("terminal.md", command_table())):
        path, generated = packaged("docs") / name, "\n".join(lines) + "\n"
        before, after = _GENERATED.split(path.read_text(), maxsplit=1)
        yield path, before + generated + after


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text)
