"""The request to bring Slack up to date with a flag, which the terminal can leave too."""

from dataclasses import dataclass

from bot.ids import new_id
from bot.store.codec import encode
from bot.store.jobs import Jobs

FLAG_NEWS = "flag news"


@dataclass(frozen=True, slots=True)
class FlagNews:
    case_id: str


async def leave_news(jobs: Jobs, case_id: str) -> None:
    await jobs.accept(f"{FLAG_NEWS}:{new_id()}", FLAG_NEWS, "footnote", encode(FlagNews(case_id)))
