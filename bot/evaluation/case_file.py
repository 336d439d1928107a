"""A case as a YAML file that people read, edit and keep in git."""

import os
from collections.abc import Sequence
from pathlib import Path

import yaml
from pydantic import ValidationError

from bot.errors import BotError
from bot.evaluation.case import Case
from bot.ids import new_id
from bot.saved_text import naming_bad_yaml, read_saved_text


class _Dumper(yaml.SafeDumper):
    """Writes text of several lines as a block, which is how people would."""


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    # YAML reads these as line breaks, and only double quotes keep them as they are.
    style = '"' if any(c in text for c in "\x85\u2028\u2029") else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=style)


_Dumper.add_representer(str, _represent_text)


class _AsTyped(yaml.SafeLoader):
    """YAML would make 600 of `10:00`, 1.5 of `1.50` and False of `no`. A case knows its types."""


def _construct_text(loader: yaml.SafeLoader, node: yaml.ScalarNode) -> str:
    # JSON writes an emoji as two escapes, which YAML leaves as two halves.
    halves = loader.construct_scalar(node).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace")


for _kind in ("str", "bool", "int", "float", "timestamp"):
    _AsTyped.add_constructor(f"tag:yaml.org,2002:{_kind}", _construct_text)


def default_id(path: Path) -> str:
    """A case written by hand may leave out its id, and is then known by its file's name."""
    return path.stem.replace(" ", "-")


def read_case(path: Path) -> Case:
    with naming_bad_yaml(path):
        loader = _AsTyped(read_saved_text(path))
        root = loader.get_single_node()
        if root is None or not isinstance(data := loader.construct_document(root), dict):
            raise BotError(f"{path}, line 1: a case is a mapping that has at least `question:`.")
        for key, value in root.value:
            # The one field whose types only YAML knows.
            if key.value == "settings":
                data["settings"] = yaml.constructor.SafeConstructor().construct_document(value)
    try:
        return Case.model_validate({"id": default_id(path), **data})
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        line = _line_of(root, problem["loc"])
        reason = problem["msg"].removeprefix("Value error, ").rstrip(".")
        raise BotError(f"{path}, line {line}: {field}: {reason}. Correct it.") from None


def write_case(path: Path, case: Case) -> None:
    """All or nothing, and on the disk when this returns."""
    data = case.model_dump(mode="json", exclude_none=True)
    text = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
    partial = path.with_name(f".{new_id()}.partial")
    try:
        with partial.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _line_of(node: yaml.Node, location: Sequence[int | str]) -> int:
    line = node.start_mark.line
    for step in location:
        if isinstance(node, yaml.MappingNode):
            pair = next((pair for pair in node.value if pair[0].value == step), None)
            if pair is None:
                break
            line, node = pair[0].start_mark.line, pair[1]
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            node = node.value[step]
            line = node.start_mark.line
    return line + 1
