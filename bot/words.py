"""Small pieces of wording that Slack and the terminal share."""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clip(text: str, most_characters: int) -> str:
    """On one line, and ending in an ellipsis if anything was left out."""
    line = " ".join(text.split())
    return line if len(line) <= most_characters else line[: most_characters - 1].rstrip() + "…"
