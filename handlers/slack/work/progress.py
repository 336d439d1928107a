"""Showing an answer as it grows, without spending the edits that final answers need."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Self

from handlers.slack.api import SLACK_ERRORS
from handlers.slack.outlets import Outlet
from handlers.slack.pace import Allowance
from handlers.slack.views.blocks import Message

# Slack asks for no more than this on one message.
_EVERY_SECONDS = 3.0
_POLL_SECONDS = 0.2


class LiveMessage:
    """Shows the latest of the states that it is given, as often as it may."""

    def __init__(
        self,
        outlet: Outlet,
        allowance: Allowance,
        may_show: Callable[[], Awaitable[bool]] | None = None,
        every_seconds: float = _EVERY_SECONDS,
    ) -> None:
        self._outlet = outlet
        self._allowance = allowance
        self._may_show = may_show
        self._every_seconds = every_seconds
        self._latest: Message | None = None
        self._ended = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._showing = asyncio.create_task(self._keep_showing())
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # An edit under way is waited for, or it could land after the final one.
        self._ended.set()
        if kind is asyncio.CancelledError:
            self._showing.cancel()
        await self._showing

    def offer(self, message: Message) -> None:
        self._latest = message

    async def _keep_showing(self) -> None:
        # Work that ends quickly shows no progress at all.
        pause = self._every_seconds / 3
        while not await self._ends_within(pause):
            pause = _POLL_SECONDS
            if self._latest and not self._allowance.seconds_to_wait():
                message, self._latest = self._latest, None
                self._allowance.spend()
                with suppress(*SLACK_ERRORS):
                    if self._may_show is None or await self._may_show():
                        await self._outlet.hint(message)
                pause = self._every_seconds

    async def _ends_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._ended.wait(), seconds)
        return self._ended.is_set()
