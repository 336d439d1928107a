from bot.operations.departures import hand_over_documents
from tests import shelf
from tests.slack.harness import LEAVE, PARKING


async def test_a_deactivated_persons_shared_documents_pass_to_the_reviewers(
    bot, slack, ann, bob, general
):
    rae, sam = slack.add_user("rae", "admin"), slack.add_user("sam")
    hr = slack.add_channel("hr", [ann, sam], kind="private")
    await bot.start(reviewers=(sam,))
    leave = await bot.put("leave.md", LEAVE, owner=ann)
    await bot.put("pay.md", "# Pay bands\n\nBand 3 is 60,000.", f"channel:{hr}", ann)
    await bot.put("diary.md", "# Diary\n\nDentist on Monday.", f"user:{ann}", ann)

    await slack.change_user(ann, "deactivated")
    await bot.idle()

    owners = {each.source: each.owner for each in await bot.documents()}
    assert owners == {"leave.md": "reviewers", "pay.md": "reviewers", "diary.md": ann}
    told = {user: " ".join(each.visible_text for each in slack.dms(user)) for user in (rae, sam)}
    assert "Leave policy" in told[rae]
    assert ("Pay bands" in told[sam], "Pay bands" in told[rae]) == (True, False)
    assert "Diary" not in told[rae] + told[sam]
    assert slack.dms(bob) == []
    readers = bot.server.workspace.readers
    inherited = next(each for each in await bot.documents() if each.id == leave.id)
    assert not (await readers.actor(bob)).may_change(inherited)
    await bot.engine.manager.rescope([leave.id], "company", await readers.actor(rae))
    assert "25 days" in (await bot.ask(bob, general, "How much annual leave do I get?")).text


async def test_a_missed_deactivation_is_caught_up_and_names_never_collide(
    bot, slack, site, ann, bob
):
    await bot.start()
    site.page("/hours", "<h1>Hours</h1><p>The office opens at nine every weekday.</p>")
    for user, text in ((ann, LEAVE), (bob, PARKING)):
        await bot.put("policy.md", text, owner=user)
        await shelf.add(bot.engine, site.url("/hours"), owner=user)
        await slack.change_user(user, "deactivated", silent=True)

    await bot.server.workspace.directory.refresh()
    await hand_over_documents(bot.engine)
    await shelf.sync(bot.engine)

    kept = {(each.owner, each.source) for each in await bot.documents()}
    assert kept == {
        ("reviewers", name) for name in ("policy.md", "policy.md (2)", site.url("/hours"))
    }
