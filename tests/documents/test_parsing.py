import asyncio
import contextlib
import sys
from pathlib import Path

import psutil

import bot
from bot.documents.parsing import Parser
from bot.documents.readers import RawFile
from bot.settings import Settings

NOTE = RawFile("note.md", b"Leave is 25 days.")


@contextlib.asynccontextmanager
async def started(**settings):
    """A parser that has read one file, and its child."""
    others = set(psutil.Process().children())
    parser = Parser(Settings(**settings))
    try:
        assert await reads_note(parser)
        [child] = set(psutil.Process().children()) - others
        yield parser, child
    finally:
        await parser.close()


async def reads_note(parser):
    [found] = await parser.read(NOTE)
    return found.content.blocks[0].text == "Leave is 25 days."


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def all_end(processes):
    for _ in range(500):
        if not any(map(is_alive, processes)):
            return True
        await asyncio.sleep(0.01)
    return False


async def test_one_child_of_low_priority_reads_file_after_file_until_it_is_closed():
    async with started() as (parser, child):
        family = [child, *child.children()]
        for _ in range(50):
            assert await reads_note(parser)
        assert is_alive(child)
        assert child.nice() >= min(19, psutil.Process().nice() + 10)

    assert await all_end(family)


async def test_concurrent_calls_each_get_their_own_file():
    async with started() as (parser, _):
        files = [RawFile(f"{n}.txt", f"Number {n}.".encode()) for n in range(30)]
        replies = await asyncio.gather(*map(parser.read, files))

    assert [found.content.blocks[0].text.encode() for [found] in replies] == [f.data for f in files]


async def test_the_child_gets_no_secret_and_imports_nothing_from_the_current_folder(
    tmp_path, monkeypatch
):
    (tmp_path / "pydantic.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ".")
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-secret")

    async with started() as (_, child):
        assert "PATH" in child.environ()
        assert "xoxb-secret" not in str(child.environ())


async def test_a_file_that_hangs_fails_with_the_cause_and_the_next_is_read():
    async with started(parse_timeout_seconds=5) as (parser, child):
        family = [child, *child.children()]
        child.suspend()
        [failed] = await parser.read(NOTE)

        assert "more than 5 seconds" in failed.error
        assert await all_end(family)
        assert await reads_note(parser)


async def test_a_file_that_needs_too_much_memory_fails_with_the_cause_and_the_next_is_read():
    async with started(parse_memory_mb=128) as (parser, _):
        [failed] = await parser.read(RawFile("large.txt", b"Some words.\n\n" * 4_000_000))

        assert "more than 128 MB of memory" in failed.error
        assert await reads_note(parser)


async def test_a_crash_fails_only_the_file_that_was_being_read():
    async with started() as (parser, child):
        child.suspend()
        reading = asyncio.create_task(parser.read(NOTE))
        await asyncio.sleep(0.05)
        child.kill()
        [failed] = await reading

        assert "crashed" in failed.error
        assert await reads_note(parser)


async def test_a_child_that_died_while_idle_costs_no_file():
    async with started() as (parser, child):
        child.kill()
        assert await all_end([child])

        assert await reads_note(parser)


async def test_a_cancelled_read_ends_its_child_and_its_reply_reaches_nobody():
    async with started() as (parser, child):
        child.suspend()
        reading = asyncio.create_task(parser.read(RawFile("other.txt", b"Other. " * 100_000)))
        await asyncio.sleep(0.05)
        reading.cancel()
        await asyncio.wait([reading])

        assert reading.cancelled()
        assert not is_alive(child)
        assert await reads_note(parser)


async def test_closing_does_not_wait_for_a_file_that_hangs():
    async with started() as (parser, child):
        child.suspend()
        reading = asyncio.create_task(parser.read(NOTE))
        await asyncio.sleep(0.05)

    [failed] = await reading
    assert "stopped before" in failed.error


PARENT = """
import asyncio
from bot.documents.parsing import Parser
from bot.documents.readers import RawFile
from bot.settings import Settings

async def main():
    parser = Parser(Settings())
    await parser.read(RawFile("a.txt", b"Text."))
    print(flush=True)
    await asyncio.sleep(60)

asyncio.run(main())
"""


async def test_a_stuck_child_ends_when_its_parent_is_killed():
    parent = await asyncio.create_subprocess_exec(
        sys.executable,
        "-c",
        PARENT,
        cwd=Path(bot.__file__).parents[1],
        stdout=asyncio.subprocess.PIPE,
    )
    await parent.stdout.readline()
    [child] = psutil.Process(parent.pid).children()
    family = [child, *child.children()]
    child.suspend()
    parent.kill()
    await parent.wait()

    assert await all_end(family)
