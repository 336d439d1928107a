import asyncio

from tests.fake_chat import BAD_KEY
from tests.fake_slack import APP_TOKEN, BOT_TOKEN


async def problems(footnote, slack, **environment):
    tokens = {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_APP_TOKEN": APP_TOKEN}
    environment = {"SLACK_API_URL": slack.api_url, **tokens, **environment}
    ran = await asyncio.to_thread(footnote, "doctor", "--json", **environment)
    found = {row["check"]: row["detail"] for row in ran.rows if not row["ok"]}
    assert ran.status == bool(found)
    return found


async def test_doctor_finds_nothing_wrong_with_a_sound_setup(footnote, slack, redis, chat):
    chat.respond = lambda _: "ok"

    assert await problems(footnote, slack, REDIS_URL=redis.url, OPENAI_BASE_URL=chat.url) == {}


async def test_doctor_names_the_fix_for_each_problem(footnote, slack, redis, chat, tmp_path):
    slack.scopes.remove("files:read")
    chat.respond = lambda _: BAD_KEY
    redis.stop()
    (tmp_path / "a-file").touch()

    found = await problems(
        footnote,
        slack,
        FOOTNOTE_DATA=tmp_path / "a-file",
        SLACK_APP_TOKEN="xapp-wrong",
        REDIS_URL=redis.url,
        OPENAI_BASE_URL=chat.url,
    )

    assert "FOOTNOTE_DATA" in found["data folder"]
    assert "files:read" in found["Slack bot token"]
    assert "connections:write" in found["Slack transport"]
    assert "REDIS_URL" in found["Redis"]
    assert "OPENAI_API_KEY" in found["model server"]
    assert "xapp-wrong" not in str(found)


def test_serve_says_what_it_lacks(footnote):
    without_token = footnote("serve")
    without_secret = footnote("serve", SLACK_BOT_TOKEN=BOT_TOKEN)

    assert without_token.status == without_secret.status == 1
    assert "Bot User OAuth Token" in without_token.err
    assert "SLACK_SIGNING_SECRET" in without_secret.err
