"""`eval generate` and `eval calibrate`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import BotError
from bot.words import clip, count
from handlers.cli.arguments import check_scope
from handlers.cli.asking import audience_of
from handlers.cli.evaluation.bench import on_bench
from handlers.cli.evaluation.options import DataSet, Limit, Scratch
from handlers.cli.output import AsJson, note, say, say_json, say_table
from handlers.cli.running import restore_lost_index, with_engine

if TYPE_CHECKING:
    from bot.engine import Engine
    from bot.evaluation.bench import Bench

_WITHOUT_A_MODEL = (
    "Without a language model I draft only from questions that a document asks, from tables and "
    "from plain facts with a figure. For more, set OPENAI_API_KEY or OPENAI_BASE_URL."
)


def generate(
    most: Annotated[int, typer.Option("--count", "-n", min=1, help="How many, at most.")] = 20,
    scope: Annotated[
        list[str] | None,
        typer.Option(
            help="A scope to draw on besides everyone, company and workspace.", callback=check_scope
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Draft starter cases from the documents, marked as model-labelled."""

    async def work(engine: Engine) -> None:
        from bot.evaluation.generating import generate
        from bot.json_rows import case_row

        audience = audience_of(scope)
        if not (await engine.records.documents.totals(audience)).documents:
            raise BotError("There are no documents to draft from. Add some, or name a --scope.")
        await restore_lost_index(engine)
        made = 0
        async for case in generate(engine, audience, most):
            made += 1
            if as_json:
                say_json(case_row(case))
            else:
                say(f"{case.id}  {clip(case.question, 200)}")
        if made:
            note(
                f"I drafted {count(made, 'model-labelled case')} in {engine.eval_set.folder}. "
                "Read them, delete the poor ones, then run `footnote eval`."
            )
        if made < most and not engine.chat:
            note(_WITHOUT_A_MODEL)
        if not made:
            raise BotError("I could draft no new case. docs/evaluation.md shows how to write one.")

    with_engine(work)


def calibrate(
    dataset: DataSet = None,
    allowance: Annotated[
        float,
        typer.Option(
            "--wrongly-declined",
            min=0,
            max=1,
            help="The share of answerable questions that may be declined.",
        ),
    ] = 0.1,
    limit: Limit = None,
    scratch: Scratch = None,
    as_json: AsJson = False,
) -> None:
    """Work out from the cases when to decline. It changes no setting."""
    from bot.settings.loading import load_settings

    async def work(bench: Bench) -> tuple[str, ...]:
        from bot.evaluation.declining import recalibrate
        from bot.evaluation.figures import shown
        from bot.store.codec import encode

        found = await recalibrate(bench, allowance)
        if as_json:
            say_json(encode(found))
            return found.problems
        now, new = found.current, found.proposed
        rightly = f"rightly declined, of {new.rightly_declined.n}"
        wrongly = f"wrongly declined, of {new.wrongly_declined.n}"
        rows = (
            (name, each.decline_below, shown(each.rightly_declined), shown(each.wrongly_declined))
            for name, each in (("current", now), ("proposed", new))
        )
        say_table(("", "decline_below", rightly, wrongly), rows)
        say("\nBrackets are 95% intervals, and the proposal's rates are cross-validated.")
        say(f"To use it, put this in footnote.yaml:\ndecline_below: {new.decline_below}")
        return found.problems

    on_bench(work, load_settings(), dataset, scratch, limit)
