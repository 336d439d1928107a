"""The buttons under an answer, and the shortcut that flags one."""

from dataclasses import replace

from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.access import Provenance
from bot.answering.answer import Trace
from bot.errors import BotError
from bot.evaluation.case import Case
from bot.review.news import FlagNews
from bot.store.traces import Traces
from handlers.slack.api import Payload
from handlers.slack.listeners.interactions import Gesture
from handlers.slack.recollection import recollect
from handlers.slack.review.consent import form_for
from handlers.slack.views.answers import FLAG, SHOW_SOURCES
from handlers.slack.views.flag_form import FLAG_FORM
from handlers.slack.views.forms import entered
from handlers.slack.work.evidence import ShowSources
from handlers.slack.workspace import Workspace

_NO_ANSWER = "I can only flag my own answers, and I have no record of that one."
_SAVED = "Thanks, your flag is saved."
_UNSHARED = f"{_SAVED} No reviewer sees it until you share it, with /footnote flags."


def register_answers(app: AsyncApp, workspace: Workspace) -> None:
    traces, flagger = workspace.engine.records.traces, workspace.engine.flagger

    async def flag(body: Payload, trace: Trace | None) -> None:
        """The case is on the disk before the ack. The form is only an offer."""
        gesture = Gesture.of(body)
        if trace is None or not _was_shown(trace, gesture):
            raise BotError(_NO_ANSWER)
        trace = await _with_its_conversation(traces, await recollect(workspace, trace, body))
        case = await flagger.flag(trace, gesture.user)
        await workspace.jobs.accept(FlagNews(case.id), key=gesture.trigger_id, sender=gesture.user)
        await workspace.promptly(offer_form(gesture, case))

    async def offer_form(gesture: Gesture, case: Case) -> None:
        if not await workspace.open_form(gesture.trigger_id, await form_for(workspace, case)):
            is_unshared = case.is_personal and not case.shared
            await gesture.tell(workspace.api, _UNSHARED if is_unshared else _SAVED)

    @app.action(FLAG)
    async def take_flag_click(ack: AsyncAck, body: Payload) -> None:
        await flag(body, await traces.get(Gesture.of(body).value))
        await ack()

    @app.message_shortcut(FLAG)
    async def take_flag_shortcut(ack: AsyncAck, body: Payload) -> None:
        trace = await traces.posted_as(body["channel"]["id"], body["message"]["ts"])
        await flag(body, trace)
        await ack()

    @app.view(FLAG_FORM)
    async def take_flag_form(ack: AsyncAck, body: Payload, view: Payload) -> None:
        user, values = body["user"]["id"], entered(view)
        case = await workspace.engine.eval_set.get(view["private_metadata"])
        if case is None or user not in case.flagged_by:
            raise BotError("That flag is no longer there. Flag the answer again.")
        await flagger.explain(
            case.id, user, values.get("reason"), values.get("right_answer"), values.get("note")
        )
        if "share" in values:
            await flagger.share(case.id, user, bool(values["share"]))
        await workspace.jobs.accept(FlagNews(case.id), key=view["id"], sender=user)
        await ack()

    @app.action(SHOW_SOURCES)
    async def take_sources_click(ack: AsyncAck, body: Payload) -> None:
        click = Gesture.of(body)
        request = ShowSources(click.value, body["response_url"], click.thread)
        await workspace.jobs.accept(request, key=click.trigger_id, sender=click.user)
        await ack()


def _was_shown(trace: Trace, gesture: Gesture) -> bool:
    """A button's value can be copied, so it proves nothing by itself."""
    if trace.private:
        return gesture.user == trace.asker
    return gesture.channel == trace.place.conversation


async def _with_its_conversation(traces: Traces, trace: Trace) -> Trace:
    """An answer for the asker alone drew on a channel's thread, which isn't theirs to share."""
    first = await traces.get(trace.answer.id.partition("-")[0])
    if first is None or first.place.scope == trace.place.scope:
        return trace
    asked = trace.answer.question
    asked = replace(asked, provenance=asked.provenance | Provenance(frozenset({first.place.scope})))
    return replace(trace, answer=replace(trace.answer, question=asked))
