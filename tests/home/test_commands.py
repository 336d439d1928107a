from tests.home.steps import LEAVE_QUESTION, SECRET, SECRET_QUESTION, record_many
from tests.slack.harness import LEAVE


async def test_each_command_shows_a_private_document_only_to_its_readers(
    bot, slack, ann, bob, general
):
    hr = slack.add_channel("hr", [ann], kind="private")
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await bot.put("bonus.md", SECRET, f"channel:{hr}")

    for command, for_ann, for_bob in (
        ("list", "Zebrafund bonus", "1 document."),
        ("status", "2 documents", "1 document "),
        ("search bonus", "4417", ""),
        (f"ask {SECRET_QUESTION}", "4417", "You asked"),
    ):
        assert for_ann in (await bot.command(ann, general, command)).visible_text
        assert for_bob in (await bot.command(bob, general, command)).visible_text

    assert "zebrafund" not in slack.seen_by(bob).lower()
    assert slack.bot_messages() == []
    await slack.leave(ann, hr)
    assert "Zebrafund" not in (await bot.command(ann, general, "list")).visible_text


async def test_ask_works_where_the_bot_was_never_invited_and_can_be_flagged(bot, slack, ann):
    elsewhere = slack.add_channel("elsewhere", [ann], kind="private", bot=False)
    await bot.start()
    await bot.put("leave.md", LEAVE)

    reply = await bot.command(ann, elsewhere, f"ask {LEAVE_QUESTION}")
    await slack.click(ann, "flag_answer", on=reply)

    assert "25 days" in reply.visible_text
    assert [case.flagged_by for case in await bot.cases()] == [[ann]]
    assert "Invite me" in (await bot.command(ann, elsewhere, "status")).visible_text


async def test_status_says_when_a_guest_limits_a_channel(bot, slack, ann, general):
    await bot.start()
    assert "Everyone here is a full" in (await bot.command(ann, general, "status")).visible_text

    await slack.join(slack.add_user("gus", "guest"), general)

    assert "A guest is in this" in (await bot.command(ann, general, "status")).visible_text


async def test_the_list_pages_within_slacks_limits_at_ten_thousand_documents(
    bot, slack, ann, general, no_upkeep
):
    await bot.start()
    assert "no documents" in (await bot.command(ann, general, "list")).visible_text
    await record_many(bot, 10_000, ann)

    first, second, last = [
        (await bot.command(ann, general, f"list {page}")).visible_text
        for page in ("", 2, "9" * 5_000)
    ]

    assert "No. 00019" in first
    assert "page 1 of 500" in first
    assert "No. 00019" not in second
    assert "No. 00020" in second
    assert "No. 09999" in last
    assert "is next" not in last
    assert slack.pings == []


async def test_remove_is_for_the_owner_or_a_reviewer_and_forbidden_looks_like_missing(
    bot, ann, bob, rita, general
):
    await bot.start()
    await bot.put("leave.md", LEAVE, owner=ann)
    await bot.put("bonus.md", SECRET, f"user:{ann}", ann)

    async def remove(user, name):
        return (await bot.command(user, general, f"remove {name}")).visible_text

    assert await remove(rita, "bonus.md") == await remove(rita, "nothing.md")
    assert "Only its owner" in await remove(bob, "leave.md")
    assert len(await bot.documents()) == 2
    assert "I removed “Leave policy”" in await remove(rita, "“leave policy”")
    assert "I removed" in await remove(ann, "bonus.md")
    assert await bot.documents() == []
    assert "25 days" not in (await bot.ask(ann, general, LEAVE_QUESTION)).visible_text


async def test_a_removal_that_is_run_again_removes_nothing_more(bot, slack, ann, general):
    await bot.start()
    await bot.put("leave.md", LEAVE, owner=ann)
    await bot.put("drafts.md", "# leave.md\n\nIts next edition is due in May.", owner=ann)
    slack.faults.fail("response_url", status=429)

    reply = await bot.command(ann, general, "remove leave.md")

    assert "I removed" in reply.visible_text
    assert [each.source for each in await bot.documents()] == ["drafts.md"]


async def test_help_says_what_operators_can_read_and_for_how_long(bot, ann, general):
    await bot.start(trace_days=12)

    for reply in (await bot.command(ann, general, "help"), await bot.dm(ann, "Help!")):
        assert "those in DMs too, for 12 days" in reply.visible_text


async def test_a_mistyped_command_is_told_what_to_type(bot, slack, ann, general):
    await bot.start()

    for command, advice in (
        ("", "/footnote add"),
        ("@here what is this", "start with `/footnote ask`"),
        ("ASK", "/footnote ask How much"),
        ("search", "/footnote search parental"),
        ("remove", "/footnote remove a title"),
        ("list -1", "Give a page number"),
    ):
        assert advice in (await bot.command(ann, general, command)).visible_text
    assert slack.pings == []


async def test_a_command_releases_nothing_when_slack_cannot_say_who_someone_is(
    bot, slack, ann, general
):
    await bot.start()
    await bot.put("bonus.md", SECRET, f"channel:{general}")
    slack.faults.fail("users.conversations", "missing_scope", times=None)

    for command in ("list", "status", "search bonus", f"ask {SECRET_QUESTION}"):
        assert "Slack couldn't tell me" in (await bot.command(ann, general, command)).visible_text

    assert "zebrafund" not in slack.seen_by(ann).lower()
