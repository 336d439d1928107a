from benchmarks.handbook import NOTES
from bot.access import Audience
from bot.answering.draft import Manner
from bot.answering.source_list import nearest_documents
from tests.shelf import MEMBERS, put

HANDBOOK = """# Handbook

## Leave

We value rest. Employees get 25 days of paid leave a year. However, interns get 10.
The office has a ping-pong table. The kitchen is cleaned on Mondays.

## Hotels

The hotel cap in Berlin is 140 euros a night. The meal allowance in Berlin is 45 euros a day.

## Printer

To connect the printer:

1. Open the settings.
2. Choose the device called Basement, and paste
   its address.
3. Enter your badge number.
4. Print a test page.

## Backups

Restore a backup with this command:

```
restore --from latest
```

## Equipment

Can I take a monitor home?

Yes, once your manager has signed the loan form.
"""


async def test_a_quoted_answer_is_the_lines_that_answer_and_no_more(desk):
    office = await desk({"handbook.md": HANDBOOK})
    for question, quoted in {
        "How many days of leave do employees get?": (
            "Employees get 25 days of paid leave a year. However, interns get 10. [1]"
        ),
        "What is the meal allowance in Berlin?": (
            "The meal allowance in Berlin is 45 euros a day. [1]"
        ),
        "How do I connect the printer?": (
            "To connect the printer:\n\n1. Open the settings.\n"
            "2. Choose the device called Basement, and paste its address.\n"
            "3. Enter your badge number.\n4. Print a test page. [1]"
        ),
        "How do I restore a backup?": (
            "Restore a backup with this command:\n\n```\nrestore --from latest\n```\n[1]"
        ),
    }.items():
        answer = await office.ask(question)
        assert " ".join(answer.text.split()) == " ".join(quoted.split())
        assert answer.draft.manner is Manner.QUOTED

    assert "signed the loan form" in (await office.ask("May I take a monitor home?")).text


async def test_a_row_deep_in_a_table_is_quoted_with_its_column_names(desk):
    rows = "".join(f"| Town{n:03} | {100 + n} | {500 + n} |\n" for n in range(200))
    office = await desk({"rates.md": f"# Rates\n\n| City | Hotel | Meals |\n|-|-|-|\n{rows}"})

    answer = await office.ask("What is the meals rate in Town180?")

    assert answer.text == "City: Town180, Hotel: 280, Meals: 680. [1]"


async def test_a_follow_up_moves_on_to_the_line_that_it_asks_about(desk):
    tokyo = "# Tokyo\n\nThe hotel cap in Tokyo is 20000 yen. The meal allowance is 7000 yen."
    office = await desk({"handbook.md": HANDBOOK, "tokyo.md": tokyo})
    await office.ask("Hotel cap in Berlin?")

    meals = await office.follow_up("and meals?")
    await office.ask("Hotel cap in Berlin?")
    elsewhere = await office.follow_up("and in Tokyo?")

    assert meals.text.startswith("The meal allowance in Berlin is 45 euros a day.")
    assert elsewhere.text.startswith("The hotel cap in Tokyo is 20000 yen.")


async def test_a_table_is_followed_by_its_rows_names_and_an_unknown_name_is_declined(desk):
    rows = "| London | 190 | 55 |\n| Berlin | 140 | 45 |\n| Lisbon | 110 | 35 |"
    office = await desk({"travel.md": f"# Travel\n\n| City | Hotel cap | Meals |\n|-|-|-|\n{rows}"})
    await office.ask("Hotel cap in Berlin?")

    assert (await office.follow_up("and meals?")).text.startswith("City: Berlin")
    assert (await office.follow_up("what about Lisbon?")).text.startswith("City: Lisbon")
    assert (await office.ask("What is the hotel cap in Paris?")).abstained


async def test_a_change_of_subject_to_something_unknown_is_declined(desk):
    office = await desk({"handbook.md": HANDBOOK})
    await office.ask("How many days of leave do employees get?")

    assert (await office.follow_up("Does the company offer dental cover?")).abstained


async def test_one_line_is_enough_to_answer_from_and_to_decline_by(desk):
    office = await desk({"door.txt": "Door code is 4417"})

    answer = await office.ask("What is the door code?")

    assert answer.text == "Door code is 4417 [1]"
    assert answer.draft.is_confident
    assert (await office.ask("When is payday?")).abstained
    assert "language" in (await office.ask("Quel est le code de la porte ?")).draft.notices[0]


async def test_a_small_teams_notes_answer_most_of_what_they_can_and_decline_most_else(desk):
    office = await desk({f"{name}.md": note for name, (note, _, _) in NOTES.items()})

    async def declined(column):
        questions = [each[column][0] for each in NOTES.values()]
        return sum([(await office.ask(each)).abstained for each in questions]) / len(questions)

    assert await declined(1) <= 0.1
    assert await declined(2) >= 0.6


async def test_a_refusal_offers_only_the_nearest_documents_that_its_readers_may_see(desk):
    office = await desk({"leave.md": "# Leave policy\n\nEmployees get 25 days of leave."})
    await put(office.engine, "teeth.md", "# Dental\n\nDental cover is in full.", "channel:C0HR")

    answer = await office.ask("Does the company offer dental cover?")

    assert answer.abstained
    assert answer.draft.citations == ()
    assert [each.title for each in nearest_documents(answer)] == ["Leave policy"]


async def test_filters_do_not_count_against_a_second_answer_for_the_asker(desk):
    office = await desk({})
    await put(office.engine, "door.md", "Door code is 4417", "user:UANN")
    ann = Audience(MEMBERS.scopes | {"user:UANN"})
    shared = await office.ask("how do I get in the front door type:markdown after:2020-01-01")

    own = await office.engine.answerer.answer_beyond(shared.question, ann, shared)

    assert shared.abstained
    assert own.text == "Door code is 4417 [1]"


async def test_the_threshold_is_a_setting(desk):
    office = await desk({"door.txt": "Door code is 4417"}, decline_below=0)

    assert not (await office.ask("When is payday?")).abstained


async def test_sources_that_disagree_stand_side_by_side_with_their_dates(desk):
    policy = "---\ndate: {0}-01-01\n---\n# Leave policy {0}\n\nEmployees get {1} days of leave."
    city = "# {0}\n\nThe hotel cap in {0} is {1} euros."
    office = await desk(
        {"a.md": policy.format(2024, 20), "b.md": policy.format(2026, 25)}
        | {"berlin.md": city.format("Berlin", 140), "paris.md": city.format("Paris", 190)}
    )

    differing = await office.ask("How many days of leave do employees get?")
    unrelated = await office.ask("What is the hotel cap in Berlin?")

    opening, _, newer, older = differing.text.split("\n")
    assert opening == "The sources differ on this:"
    assert "(2026-01-01): Employees get 25 days" in newer
    assert "(2024-01-01): Employees get 20 days" in older
    assert unrelated.text == "The hotel cap in Berlin is 140 euros. [1]"


async def test_a_sources_own_references_are_not_taken_for_citations(desk):
    office = await desk({"paper.txt": "The incubation period is five days [2][14]."})
    await put(office.engine, "ports.txt", "The default port is `[7]` on the admin`s router.")

    for question in ("How long is the incubation period?", "What is the default port?"):
        assert (await office.ask(question)).draft.citations == (1,)


async def test_other_languages_are_quoted_and_declined(desk):
    office = await desk(
        {
            "urlaub.md": "# Urlaub\n\nAlle bekommen 28 Tage Urlaub. Die Küche ist im Keller.",
            "parking.md": "# 停车\n\n公司车库对员工免费。食堂中午十二点开门。",
        }
    )

    assert (await office.ask("Wie viele Tage Urlaub bekomme ich?")).text.startswith("Alle bek")
    assert (await office.ask("食堂几点开门？")).text.startswith("食堂中午十二点开门。")
    assert (await office.ask("Gibt es eine Zahnversicherung für die Familie?")).abstained
