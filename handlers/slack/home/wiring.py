"""The listeners and jobs that this package adds to the app."""

from typing import Any

from slack_bolt.async_app import AsyncApp

from bot.jobs.job import Task
from handlers.slack.home.drawing import home_task
from handlers.slack.home.introduction import introduction_task
from handlers.slack.home.listeners import register_home
from handlers.slack.home.managing import managing_tasks
from handlers.slack.home.settings import register_settings
from handlers.slack.workspace import Workspace


def register(app: AsyncApp, workspace: Workspace) -> None:
    register_home(app, workspace)
    register_settings(app, workspace)


def tasks(workspace: Workspace) -> list[Task[Any]]:
    return [home_task(workspace), introduction_task(workspace), *managing_tasks(workspace)]
