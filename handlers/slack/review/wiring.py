"""The listeners, jobs and chores that this package adds to the app."""

from typing import Any

from slack_bolt.async_app import AsyncApp

from bot.jobs.job import Task
from bot.jobs.schedule import Chore
from handlers.slack.workspace import Workspace


def register(app: AsyncApp, workspace: Workspace) -> None:
    pass


def tasks(workspace: Workspace) -> list[Task[Any]]:
    return []


def chores(workspace: Workspace) -> list[Chore]:
    return []
