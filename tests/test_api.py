import re

from handlers.packaged import packaged
from tests.slack.harness import LEAVE


def test_the_documented_example_runs(footnote, tmp_path, capsys):
    (tmp_path / "handbook").mkdir()
    (tmp_path / "handbook" / "leave.md").write_text(LEAVE)
    [example] = re.findall(r"```python\n(.*?)```", packaged("docs/python.md").read_text(), re.S)

    exec(example, {})

    assert "25 days" in capsys.readouterr().out
    assert footnote("list", "--json").rows == []
