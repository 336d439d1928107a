"""No secret reaches someone who may not read it. benchmarks/leaks.py is the long run."""

import pytest

from bot import people
from bot.access import BROAD_SCOPES
from tests.leaks.team import run_team
from tests.leaks.watch import LeakError


@pytest.mark.parametrize(("seed", "with_model"), [(1, True), (2, False)])
async def test_no_secret_reaches_someone_who_may_not_read_it(bot, chat, seed, with_model):
    shown = (await run_team(bot, chat, seed, 100, with_model=with_model)).watch.shown

    assert shown.keys() >= {"channel message", "DM", "private message", "home"}
    assert ("prompt" in shown) == with_model


async def test_it_fails_when_guests_and_outsiders_count_as_members(bot, chat, monkeypatch):
    monkeypatch.setattr(people, "_broad_scopes", lambda _: BROAD_SCOPES)

    with pytest.raises(LeakError):
        await run_team(bot, chat, 2, 100, with_model=False)
