"""The files at the top of the project that the command itself reads."""

from pathlib import Path


def packaged(name: str) -> Path:
    """From the wheel, which carries copies, or else from the checkout."""
    here = Path(__file__).parent
    installed = here / "bundled" / name
    return installed if installed.exists() else here.parent / name
