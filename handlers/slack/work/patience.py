"""Waiting out an outage, where nobody could try again or doing so would lose what they sent."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from bot.jobs.job import Job, RetryLaterError
from bot.library.rights import Actor
from handlers.slack.readers import Readers, ReadersUnknownError, is_dm

# A longer outage stops the failure from being posted too, and that starts the job over.
_PATIENCE_SECONDS = 45
_LOOK_AGAIN_SECONDS = 30


def can_wait(job: Job) -> bool:
    return time.time() - job.accepted_at < _PATIENCE_SECONDS


@contextmanager
def waiting_for_readers() -> Iterator[None]:
    """For work that nobody is waiting on: it is put off until Slack can name the readers."""
    try:
        yield
    except ReadersUnknownError:
        raise RetryLaterError(_LOOK_AGAIN_SECONDS) from None


async def sender_of(job: Job, readers: Readers, channel: str | None = None) -> Actor:
    """With a `channel`, it is looked up too, so that an outage doesn't narrow its default scope."""
    actor = None
    try:
        actor = await readers.actor(job.sender)
        if channel and not is_dm(channel):
            await readers.conversation(channel, job.sender)
    except ReadersUnknownError as error:
        if error.passing and can_wait(job):
            raise RetryLaterError(2) from None
        if actor is None:
            raise
    return actor
