import re

import pytest

from bot.api import BotError, Footnote
from handlers.packaged import packaged
from tests.slack.harness import LEAVE


def test_the_documented_example_runs(footnote, tmp_path, capsys):
    (tmp_path / "handbook").mkdir()
    (tmp_path / "handbook" / "leave.md").write_text(LEAVE)
    [example] = re.findall(r"```python\n(.*?)```", packaged("docs/python.md").read_text(), re.S)

    exec(example, {})

    assert "25 days" in capsys.readouterr().out
    assert footnote("list", "--json").rows == []


async def test_a_wrong_argument_is_a_bot_error_that_names_it(tmp_path):
    async with Footnote.open(data=tmp_path) as footnote:
        with pytest.raises(BotError, match="`k`"):
            await footnote.search("leave", k=-1)
        with pytest.raises(BotError, match="`scopes` should be a list"):
            await footnote.search("leave", scopes="company")
        with pytest.raises(BotError, match="`question` is required"):
            await footnote.ask("And meals?", history=[{"asked": "Hotel cap?"}])
