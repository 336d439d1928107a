"""`trace`."""

from __future__ import annotations

from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from bot.words import clip
from handlers.cli.output import AsJson, note, say, say_json, say_table
from handlers.cli.running import with_engine

if TYPE_CHECKING:
    from bot.engine import Engine
    from bot.json_rows import Row

_LATEST = 20
_SHOWN_RANKS = 10


def trace(
    answer: Annotated[
        str | None,
        typer.Argument(metavar="[ID]", help="An answer's id, or its link in Slack."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show an answer's query, rankings, prompt and checks. Without an id, list the latest."""

    async def work(engine: Engine) -> None:
        from bot.operations.tracing import find_trace, summary_row, trace_row

        if answer is None:
            rows = [summary_row(each) for each in await engine.records.traces.latest(_LATEST)]
        else:
            rows = [await trace_row(engine, await find_trace(engine, answer))]
        if as_json:
            for row in rows:
                say_json(row)
        elif answer is None:
            _list(rows)
        else:
            _show(rows[0])

    with_engine(work)


def _list(rows: list[Row]) -> None:
    if not rows:
        note("Nobody has asked anything in Slack yet.")
        return
    cells = (
        (r["id"], r["asked_at"], r["asker"], r["manner"], clip(r["question"], 80)) for r in rows
    )
    say_table(("id", "asked", "by", "answer", "question"), cells)


def _show(row: Row) -> None:
    seen_by = "only the asker" if row["private"] else "the conversation"
    say(f"{row['id']}: asked by {row['asker']} in {row['conversation']} at {row['asked_at']}")
    say(f"Shown to {seen_by}, from the scopes {', '.join(row['scopes'])}.")
    if row["expired"]:
        say("This trace has expired, so its question, answer and passages are erased.")
        return
    turns = (f"Q: {turn['question']}\nA: {turn['answer'] or '-'}" for turn in row["history"])
    _part("History", "\n".join(turns))
    _part("Question", row["question"])
    _part("Query", row["query"])
    for stage, ranked in row["rankings"].items():
        _part(f"Ranking: {stage}", _ranking(ranked))
    if prompt := row["prompt"]:
        _part("Prompt", f"{prompt['system']}\n\n{prompt['user']}")
    else:
        _part("Passages", "\n\n".join(map(_passage, row["passages"])))
        _part("Prompt", "None was sent for this answer.")
    _part("Checks", "\n".join(map(_check, row["checks"])) or "No written sentence to check.")
    _part(f"Answer ({row['manner']})", "\n".join([row["text"], *row["notices"]]))
    _part("Milliseconds", ", ".join(f"{name} {ms:,.0f}" for name, ms in row["timings_ms"].items()))


def _part(heading: str, text: str) -> None:
    if text:
        say(f"\n{heading}", "bold")
        say(indent(text, "  "))


def _ranking(ranked: list[Row]) -> str:
    lines = [
        f"{rank:2}. {clip(each['title'] or '(removed)', 70)}, passage {each['position'] + 1}"
        + (f" [{each['n']}]" if each["n"] else "")
        for rank, each in enumerate(ranked[:_SHOWN_RANKS], 1)
    ]
    if len(ranked) > _SHOWN_RANKS:
        lines.append(f"and {len(ranked) - _SHOWN_RANKS} more, which --json lists")
    return "\n".join(lines) or "Nothing was found."


def _passage(passage: Row) -> str:
    return f"[{passage['n']}] {passage['title']}\n{passage['text']}"


def _check(check: Row) -> str:
    cited = "".join(f"[{n}]" for n in check["claimed"]) or "nothing"
    return (
        f"{check['verdict']} ({check['score']:.2f}; the model cited {cited}): {check['sentence']}"
    )
