"""The review window: each step acts, with the person's rights as they are now, and draws it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from bot.access import Scope, channel_of, parse_scope
from bot.errors import BotError
from bot.jobs.job import Job, Lane, Task
from bot.retrieval.query import ChunkKey
from bot.review import corrections, gaps
from bot.review.corrections import Proposal, Wording
from bot.review.desk import Desk, NoSuchFlagError
from bot.review.news import FlagNews
from bot.review.sight import Viewer
from handlers.slack.api import Payload, SlackRefusedError
from handlers.slack.home.showing import ShowHome
from handlers.slack.outlets import PrivateReply
from handlers.slack.readers import ReadersUnknownError
from handlers.slack.review.cards import card_window, people_in
from handlers.slack.review.consent import form_for
from handlers.slack.review.forms import answer_window, scope_label, search_window, text_window
from handlers.slack.review.lists import list_window
from handlers.slack.review.regressions import Replay
from handlers.slack.review.reviewers import desk_of, viewer_of
from handlers.slack.review.steps import Step, Verb, step_button
from handlers.slack.views.blocks import notice
from handlers.slack.workspace import Workspace

# A form's ack puts the waiting view in place, and may reach Slack after this job's update does.
_PAUSES_SECONDS = (0.1, 0.3, 0.6, 1.0, 2.0)
_PUBLISHED = "Published. That question and its paraphrases now get your answer."
_MUST_PASS_SAVED = "Saved. `footnote eval` fails when a must-pass case does."
_OUTCOMES = {
    Verb.PICK: "Saved. To change what people are told, write the right answer too.",
    Verb.WRITE: _PUBLISHED,
    Verb.DECLINE: "Saved. Each replay checks that this question is declined.",
    Verb.OUTDATED: "No answer uses that document now. To undo it, see /footnote edit.",
    Verb.DISMISS: "Dismissed.",
    Verb.MUST_PASS: _MUST_PASS_SAVED,
    Verb.MAY_FAIL: _MUST_PASS_SAVED,
    Verb.ANSWER_GAP: _PUBLISHED,
    Verb.DROP_GAP: "It is off the list, until someone asks it again.",
    Verb.CONFIRM: "Confirmed. That answer is in force again.",
    Verb.REMOVE: "Removed. That question is answered from the documents again.",
}


def step_task(workspace: Workspace) -> Task[Step]:
    async def run(job: Job, step: Step) -> None:
        viewer = await viewer_of(workspace, job.sender)
        window = _Window(workspace, job, step, viewer, await desk_of(workspace, viewer))
        if not await _draw(workspace, step, await window.take()) and window.problem:
            raise BotError(window.problem)

    async def report(job: Job, step: Step, failure: str) -> None:
        drawn = await _draw(workspace, step, text_window(failure))
        typed = None if job.progress.get("done") else (step.entered or {}).get("answer")
        if typed:
            failure += f"\n\nYour answer was not saved. Here it is:\n{typed}"
        if typed or not drawn:
            await PrivateReply(workspace.api, job).show(notice(failure))

    return Task("review step", Lane.QUESTIONS, Step, run, report)


async def _draw(workspace: Workspace, step: Step, view: Payload) -> bool:
    """False if the person has closed the window."""
    for pause in (*(_PAUSES_SECONDS if step.entered is not None else ()), 0):
        try:
            await workspace.api.call("views.update", view=view, **step.window)
        except SlackRefusedError as error:
            if error.code != "not_found":
                raise
            await asyncio.sleep(pause)
        else:
            return True
    return False


class _Window:
    def __init__(
        self, workspace: Workspace, job: Job, step: Step, viewer: Viewer, desk: Desk
    ) -> None:
        self._workspace = workspace
        self._engine = workspace.engine
        self._job = job
        self._step = step
        self._viewer = viewer
        self._desk = desk
        self._id, *self._rest = step.target.split(" ")
        self.problem = ""
        """Why the form that `take` gave is being shown again."""

    async def take(self) -> Payload:
        if self._job.progress.get("done"):
            return await self._outcome()
        match self._step.verb:
            case Verb.OPEN:
                return await self._card()
            case Verb.SEARCH:
                return await self._search()
            case Verb.WRITE:
                return await self._write()
            case Verb.ANSWER_GAP | Verb.DROP_GAP:
                return await self._gap()
            case Verb.CONFIRM | Verb.REMOVE:
                return await self._suspended()
            case Verb.SHARE:
                return await self._share()
            case Verb.REPLAY:
                return await self._replay()
            case Verb.LIST | Verb.NEXT:
                page = int(self._rest[0])
                return await list_window(self._workspace, self._viewer.actor, self._id, page)
        try:
            await self._label()
        except BotError as error:
            return await self._card(str(error))
        return await self._finish(self._id)

    async def _label(self) -> None:
        desk, case_id, verb = self._desk, self._id, self._step.verb
        match verb:
            case Verb.PICK:
                document_id, version, position = self._rest
                await desk.pick(case_id, ChunkKey(document_id, int(version), int(position)))
            case Verb.DECLINE:
                await desk.decline(case_id)
            case Verb.OUTDATED:
                await desk.mark_outdated(case_id, self._rest[0])
            case Verb.DISMISS:
                await desk.dismiss(case_id)
            case Verb.MUST_PASS | Verb.MAY_FAIL:
                await desk.set_must_pass(case_id, verb is Verb.MUST_PASS)

    async def _card(self, said: str = "") -> Payload:
        seen = await self._desk.open(self._id)
        return card_window(seen, await self._workspace.directory.names(people_in(seen)), said)

    async def _search(self) -> Payload:
        seen = await self._desk.open(self._id)
        asked = seen.case.standalone if seen.whole else seen.case.question
        text = (self._step.entered or {}).get("search", asked)
        try:
            return search_window(self._id, text, await self._desk.search(text))
        except BotError as error:
            return search_window(self._id, text, (), str(error))

    async def _write(self) -> Payload:
        async def save(wording: Wording) -> Payload:
            await self._desk.write_answer(self._id, wording)
            return await self._finish(self._id)

        return await self._form(await self._desk.propose(self._id), save)

    async def _gap(self) -> Payload:
        gap = await gaps.find_gap(self._engine, self._viewer, self._id)
        proposal = corrections.proposal_for_gap(gap.first, gap.question)

        async def close() -> Payload:
            await gaps.close(self._engine, (trace.answer.id for trace in gap.traces))
            return await self._finish(None)

        async def save(wording: Wording) -> Payload:
            await self._desk.publish(proposal, wording)
            return await close()

        if self._step.verb is Verb.DROP_GAP:
            return await close()
        return await self._form(proposal, save)

    async def _suspended(self) -> Payload:
        standing = await self._desk.standing(self._id)
        if self._step.verb is Verb.REMOVE:
            await self._engine.manager.remove([self._id], self._viewer.actor)
            return await self._finish(None)
        if not standing.suspended and self._step.entered is None:
            return text_window("That answer has been confirmed, and is in force.")

        async def save(wording: Wording) -> Payload:
            case = await self._desk.confirm(self._id, wording)
            return await self._finish(case.id if case else None)

        return await self._form(await corrections.proposal_to_confirm(self._engine, standing), save)

    async def _share(self) -> Payload:
        case = await self._engine.eval_set.get(self._id)
        if case is None or case.asker != self._job.sender:
            raise NoSuchFlagError
        return await form_for(self._workspace, case)

    async def _replay(self) -> Payload:
        if not self._viewer.actor.reviewer:
            raise NoSuchFlagError
        await self._workspace.jobs.accept(Replay(), key=self._job.id, sender=self._job.sender)
        return text_window("I'm asking the reviewed cases again. I'll say if any has got worse.")

    async def _form(
        self, proposal: Proposal, save: Callable[[Wording], Awaitable[Payload]]
    ) -> Payload:
        if entered := self._step.entered:
            try:
                scope = parse_scope(entered.get("scope", ""))
                return await save(
                    Wording(entered.get("question", ""), entered.get("answer", ""), scope)
                )
            except BotError as error:
                self.problem = str(error)
        scopes = await self._scopes(proposal)
        step = self._step
        return answer_window(step.verb, self._id, proposal, scopes, entered or {}, self.problem)

    async def _scopes(self, proposal: Proposal) -> Mapping[Scope, str]:
        labels = {}
        for scope in corrections.scopes_for(self._engine, proposal, self._viewer.actor):
            name = ""
            if channel := channel_of(scope):
                with suppress(ReadersUnknownError):
                    name = (await self._workspace.readers.conversation(channel)).name
            labels[scope] = scope_label(scope, name)
        if not labels:
            raise BotError("You can't publish to any readers that its sources allow. Ask an admin.")
        return labels

    async def _finish(self, case_id: str | None) -> Payload:
        """The step is noted as done, since a second attempt may find its subject gone."""
        jobs, job = self._workspace.jobs, self._job
        if case_id:
            await jobs.accept(FlagNews(case_id), key=job.id, sender=job.sender)
        await jobs.accept(ShowHome(), key=job.id, sender=job.sender)
        await job.remember(done=True)
        return await self._outcome()

    async def _outcome(self) -> Payload:
        said = _OUTCOMES[self._step.verb]
        match self._step.verb:
            case Verb.ANSWER_GAP | Verb.DROP_GAP:
                return text_window(said, step_button("The other gaps", Verb.LIST, "gaps", 1))
            case Verb.CONFIRM | Verb.REMOVE:
                return text_window(said)
        return await self._card(said)
