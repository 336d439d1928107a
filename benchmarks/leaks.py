"""The leak test of tests/leaks at length: python -m benchmarks.leaks --steps 10000

Each team starts afresh, with its own seed, and every other one has a language model.
"""

import argparse
import asyncio
import tempfile
from collections import Counter
from pathlib import Path

from tests.fake_chat import FakeChat
from tests.fake_slack import FakeSlack
from tests.leaks.team import run_team
from tests.slack.harness import Bot


async def main(steps: int, teams: int, first_seed: int) -> None:
    taken: Counter[str] = Counter()
    shown: Counter[str] = Counter()
    for seed in range(first_seed, first_seed + teams):
        with tempfile.TemporaryDirectory() as data, FakeChat() as chat:
            async with FakeSlack() as slack:
                bot = Bot(slack, Path(data))
                try:
                    team = await run_team(bot, chat, seed, steps // teams, with_model=seed % 2 == 1)
                finally:
                    await bot.stop()
        taken += team.steps
        shown += team.watch.shown
        print(f"seed {seed}: no leak in {team.steps.total():,} steps", flush=True)
    print("steps:", dict(taken.most_common()))
    print("secrets rightly shown:", dict(shown.most_common()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--teams", type=int, default=10)
    parser.add_argument("--seed", type=int, default=100)
    arguments = parser.parse_args()
    asyncio.run(main(arguments.steps, arguments.teams, arguments.seed))
