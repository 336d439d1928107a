"""`manifest`."""

from handlers.cli.output import say


def manifest() -> None:
    """Print the manifest that creates the Slack app."""
    from handlers.packaged import packaged

    say(packaged("manifest.yaml").read_text(encoding="utf-8").rstrip())
