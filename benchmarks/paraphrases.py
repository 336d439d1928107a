"""How often a verified answer goes to a paraphrase of its question, and to a look-alike.

python -m benchmarks.paraphrases
"""

import asyncio
import tempfile
from pathlib import Path

import yaml

from bot.engine import Engine
from bot.settings import Settings

PAIRS = yaml.safe_load(Path(__file__).with_name("question_pairs.yaml").read_bytes())


async def is_given(likeness, asked, group):
    near = await likeness.nearest(asked, [group["question"]])
    return bool(near) and await likeness.is_paraphrase(asked, group["question"], group["answer"])


async def measure(likeness):
    for half, groups in PAIRS.items():
        for kind, name in (("same", "paraphrases"), ("other", "look-alikes")):
            pairs = [(asked, group) for group in groups for asked in group[kind]]
            given = [await is_given(likeness, *pair) for pair in pairs]
            print(f"{half}: {sum(given)} of {len(pairs)} {name} get the answer")
            for (asked, group), outcome in zip(pairs, given, strict=True):
                if outcome != (kind == "same"):
                    print(f"    wrong: {asked!r} against {group['question']!r}")


async def main():
    with tempfile.TemporaryDirectory() as data:
        async with Engine.open(Settings(data=Path(data))) as engine:
            await measure(engine.likeness)


if __name__ == "__main__":
    asyncio.run(main())
