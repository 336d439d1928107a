"""The channel that flags and regressions are posted in, if reviewers have chosen one."""

from bot.store.records import Records

_KEY = "review channel"


async def review_channel(records: Records) -> str | None:
    return await records.state.get(_KEY, str)


async def set_review_channel(records: Records, channel: str | None) -> None:
    await (records.state.set(_KEY, channel) if channel else records.state.delete(_KEY))
