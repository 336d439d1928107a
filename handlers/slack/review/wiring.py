"""The listeners, jobs and chores that this package adds to the app."""

import re
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.ids import new_id
from bot.jobs.job import Task
from bot.jobs.schedule import Chore
from bot.review.gaps import close_covered
from handlers.slack.api import Payload
from handlers.slack.listeners.interactions import Gesture
from handlers.slack.review.amending import amend_task
from handlers.slack.review.experts import ask_experts, experts_task
from handlers.slack.review.flag_news import news_task
from handlers.slack.review.forms import waiting_window
from handlers.slack.review.regressions import replay_task, suspension_task
from handlers.slack.review.steps import ACTION_PREFIX, REVIEW_FORM, Step, Verb
from handlers.slack.review.watching import WATCH_SECONDS, watch
from handlers.slack.review.window import step_task
from handlers.slack.views.answers import ASK_PERSON
from handlers.slack.views.forms import entered
from handlers.slack.workspace import Workspace

_GAPS_SECONDS = 300


def register(app: AsyncApp, workspace: Workspace) -> None:
    async def open_window(click: Gesture, verb: Verb) -> None:
        name = new_id()
        if await click.offer(workspace, waiting_window(name)):
            step = Step(verb, click.value, {"external_id": name})
            await workspace.jobs.accept(step, key=name, sender=click.user)

    @app.action(re.compile(f"^{ACTION_PREFIX}({'|'.join(Verb)})$"))
    async def take_review_click(ack: AsyncAck, body: Payload, action: Payload) -> None:
        click, view = Gesture.of(body), body.get("view") or {}
        verb = Verb(action["action_id"].removeprefix(ACTION_PREFIX))
        if view.get("type") == "modal":
            step = Step(verb, click.value, {"view_id": view["id"]})
            await workspace.jobs.accept(step, key=click.trigger_id, sender=click.user)
        else:
            await workspace.promptly(open_window(click, verb))
        await ack()

    @app.view(REVIEW_FORM)
    async def take_review_form(ack: AsyncAck, body: Payload, view: Payload) -> None:
        verb, _, target = view["private_metadata"].partition(" ")
        values, name = {key: value or "" for key, value in entered(view).items()}, new_id()
        step = Step(Verb(verb), target, {"external_id": name}, values)
        await workspace.jobs.accept(step, key=name, sender=body["user"]["id"])
        await ack(response_action="update", view=waiting_window(name))

    @app.action(ASK_PERSON)
    async def take_ask_person_click(ack: AsyncAck, body: Payload) -> None:
        click = Gesture.of(body)
        await ask_experts(workspace, click, await workspace.engine.records.traces.get(click.value))
        await ack()


def tasks(workspace: Workspace) -> list[Task[Any]]:
    makers = (step_task, news_task, amend_task, replay_task, suspension_task, experts_task)
    return [make(workspace) for make in makers]


def chores(workspace: Workspace) -> list[Chore]:
    return [
        Chore("review", WATCH_SECONDS, lambda: watch(workspace)),
        Chore("gaps", _GAPS_SECONDS, lambda: close_covered(workspace.engine)),
    ]
