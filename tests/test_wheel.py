import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent


def test_the_wheel_chats_about_its_own_docs_from_outside_the_checkout(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
    docs = tmp_path / "installed/handlers/bundled/docs"
    # One page is enough, and the rest would only take time to embed.
    for page in set(docs.iterdir()) - {docs / "access.md"}:
        page.unlink()

    ran = subprocess.run(
        [sys.executable, "-m", "handlers.cli", "start"],
        input="Do bots count as readers?\n",
        env={**os.environ, "PYTHONPATH": str(tmp_path / "installed"), "FOOTNOTE_DATA": "data"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )

    assert "SLACK_BOT_TOKEN" in ran.stderr
    assert "bots don't count as readers" in ran.stdout
    assert str(docs / "access.md") in ran.stdout
    assert [each.name for each in (tmp_path / "data").iterdir()] == ["demo"]
