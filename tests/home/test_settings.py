from bot.channels import ChannelSettings
from tests.home.steps import (
    LEAVE_QUESTION,
    SECRET,
    SECRET_QUESTION,
    YES,
    open_settings,
    set_up,
)
from tests.slack.harness import LEAVE, PARKING

PARKING_QUESTION = "Is parking at the office garage free?"


async def put_tagged(bot, user, channel, note, tags):
    await bot.slack.command(user, channel, "add")
    await bot.slack.until(lambda: bot.slack.modal(user))
    await bot.slack.submit(user, {"note": note, "tags": tags})
    await bot.idle()


async def test_a_reviewer_sets_a_channel_up_and_everyone_can_read_how(
    bot, slack, ann, bob, rita, general
):
    groups = [slack.add_group(f"team-{n}", [bob]) for n in range(120)]
    await bot.start()

    chosen = {"experts": [bob], "expert_groups": groups[-1:], "reviewers": [ann]}
    saved = await set_up(bot, rita, general, **chosen, follow_ups=YES, tags="HR, <!here>, hr,")
    await bot.start()
    slack.faults.fail("usergroups.list", "plan_upgrade_required")
    await set_up(bot, rita, general)
    await set_up(bot, rita, general)

    assert await bot.engine.channels.get(general) == ChannelSettings(
        (bob,), (groups[-1],), (ann,), follow_ups=True, tags=("hr", "<!here>")
    )
    assert "No document that I may use here is tagged hr" in saved.visible_text
    status = (await bot.command(bob, general, "status")).visible_text
    assert "Experts: Bob, 1 user group." in status
    assert "follow up without a mention" in status
    assert slack.pings == []


async def test_only_reviewers_change_settings_and_a_channels_own_only_there(
    bot, slack, ann, rita, general
):
    other = slack.add_channel("other", [ann, rita])
    uninvited = slack.add_channel("uninvited", [rita], bot=False)
    await bot.start()
    assert "Only reviewers" in (await bot.command(ann, general, "settings")).visible_text

    await set_up(bot, rita, general, reviewers=[ann])

    assert "Saved" in (await set_up(bot, ann, general, unprompted=YES)).visible_text
    assert "Only reviewers" in (await bot.command(ann, other, "settings")).visible_text
    assert "Invite me" in (await bot.command(rita, uninvited, "settings")).visible_text
    in_dm = await bot.command(rita, slack.dm_channel(rita), "settings")
    assert "in that channel" in in_dm.visible_text


async def test_a_form_is_refused_for_unfit_people_and_from_someone_no_longer_a_reviewer(
    bot, slack, rita, general
):
    guest, app = slack.add_user("gus", "guest"), slack.add_user("app", "bot")
    await bot.start()
    form = await open_settings(bot, rita, general)

    await slack.submit(rita, {"experts": [app], "reviewers": [guest]})
    assert form.errors.keys() == {"experts", "reviewers"}
    await slack.change_user(rita, "member")
    await slack.submit(rita, {"off": YES})

    assert "Only reviewers" in str(form.errors)
    assert await bot.engine.channels.all() == {}


async def test_settings_follow_a_channel_to_its_new_id_and_go_with_it(bot, slack, rita, general):
    await bot.start()
    await set_up(bot, rita, general, off=YES)

    moved = {"old_channel_id": general, "new_channel_id": "C0NEW"}
    await slack.send_event({"type": "channel_id_changed", **moved}, retries=1)
    assert await bot.engine.channels.all() == {"C0NEW": ChannelSettings(off=True)}
    await slack.send_event({"type": "channel_deleted", "channel": "C0NEW"})
    assert await bot.engine.channels.all() == {}


async def test_a_channel_with_tags_searches_only_those_and_says_so(bot, ann, rita, general):
    await bot.start()
    await put_tagged(bot, ann, general, LEAVE, "HR")
    await put_tagged(bot, ann, general, PARKING, "office")
    assert "free for staff" in (await bot.ask(ann, general, PARKING_QUESTION)).visible_text

    saved = await set_up(bot, rita, general, tags="hr")

    assert "No document" not in saved.visible_text
    assert "25 days" in (await bot.ask(ann, general, LEAVE_QUESTION)).visible_text
    for reply in (
        await bot.ask(ann, general, PARKING_QUESTION),
        await bot.command(ann, general, f"ask {PARKING_QUESTION}"),
        await bot.command(ann, general, "search parking"),
        await bot.command(rita, general, f"preview {PARKING_QUESTION}"),
    ):
        assert "free for staff" not in reply.visible_text
        assert "only documents tagged hr" in reply.visible_text
    assert "free for staff" in (await bot.dm(ann, PARKING_QUESTION)).visible_text


async def test_a_reviewer_previews_what_a_guest_or_a_channel_would_get(
    bot, slack, ann, rita, general
):
    slack.add_channel("partners", [rita, slack.add_user("gus", "guest")])
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await bot.put("parking.md", PARKING, "company")

    async def preview(text, user=rita):
        return (await bot.command(user, general, f"preview {text}")).visible_text

    assert "25 days" not in await preview(f"guest {LEAVE_QUESTION}")
    assert "25 days" not in await preview(f"#partners {LEAVE_QUESTION}")
    assert "free for staff" in await preview(f"as a guest {PARKING_QUESTION}")
    assert "25 days" in await preview(LEAVE_QUESTION)
    assert "ask_person" not in slack.ephemerals(rita)[-1].action_ids
    assert "Say more" in await preview("guest")
    assert "Only reviewers" in await preview(f"guest {PARKING_QUESTION}", ann)
    assert slack.bot_messages() == []


async def test_a_preview_stays_within_the_reviewers_own_access(bot, slack, ann, rita, general):
    hidden = slack.add_channel("hidden", [ann], kind="private")
    unjoined = slack.add_channel("unjoined", [ann])
    await bot.start()
    for channel in (hidden, unjoined):
        await bot.put("bonus.md", SECRET, f"channel:{channel}")

    async def preview(channel):
        await slack.command(rita, general, f"preview <#{channel}> {SECRET_QUESTION}", escape=False)
        await bot.idle()
        return slack.ephemerals(rita)[-1].visible_text

    assert await preview(hidden) == await preview("C0MISSING")
    assert "You aren't in that channel" in await preview(unjoined)
    assert "zebrafund" not in slack.seen_by(rita).lower()
    await slack.join(rita, hidden)
    assert "4417" in await preview(hidden)
