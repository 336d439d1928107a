"""Real documents and data sets that sit beside the checkout, for the tests that can use them."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
ABSENT = "the shared test data is not beside this checkout"


def shared_path(relative):
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"{ABSENT}: {relative}")
    return path
