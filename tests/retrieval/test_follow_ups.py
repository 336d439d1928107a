from bot.access import Audience
from bot.answering.answer import Question
from bot.retrieval.query import ChunkKey, Exchange
from tests.retrieval.library import UNRELATED
from tests.shelf import MEMBERS

MEALS = {
    "paris": "Meals in Paris are capped at 45 euros a day.",
    "berlin": "Meals in Berlin are capped at 40 euros a day.",
}


def after_hotels(city, question="and meals?"):
    return Question(question, (Exchange(f"Hotel cap in {city}?", "It is 150 euros [1]."),))


def after_citing(document, question):
    cited = (ChunkKey(document.id, document.version, 0),)
    return Question(question, (Exchange("And that?", "It is so [1].", cited),))


async def test_a_follow_up_is_searched_with_its_history(library):
    await library.add(MEALS)
    questions = [after_hotels("Paris"), after_hotels("Berlin")]

    assert [await library.best(each) for each in questions] == ["paris", "berlin"]
    assert len({await library.best(each, blend_history=False) for each in questions}) == 1


async def test_a_new_subject_is_not_drowned_by_the_history(library):
    await library.add(MEALS | UNRELATED | {"hotel": "The hotel cap in Paris is 150 euros."})

    assert await library.best(after_hotels("Paris", "Where do bicycles go?")) == "bikes"


async def test_a_rewrite_keeps_the_history_and_sets_no_filter(library, chat):
    await library.add(MEALS)
    chat.respond = lambda request: "What is the cap for meals? type:pdf after:lunch"

    for city in ("Paris", "Berlin"):
        assert await library.best(after_hotels(city), openai_base_url=chat.url) == city.lower()
    assert [request.is_rewrite for request in chat.requests] == [True, True]


async def test_yes_finds_what_the_last_answer_offered(library):
    exceptions = "Exceptions to the leave rule: interns and contractors."
    await library.add({"exceptions": exceptions, "vote": "Yes means yes. Say yes, please."})
    offer = Exchange("How long is leave?", "25 days [1]. Shall I list the exceptions?")
    unanswered = Exchange("lunch, anyone?")

    assert await library.best(Question("Yes, please!", (offer, unanswered))) == "exceptions"
    assert await library.best(Question("more", (offer, Exchange("yes", "Two.")))) == "exceptions"
    assert await library.best("Yes, please!") == "vote"


async def test_cited_passages_are_candidates_again_after_a_fresh_access_check(library):
    [cited] = await library.add({"pay": "Bonuses come in March."}, scope="channel:CHR")
    in_hr = Audience(MEMBERS.scopes | {"channel:CHR"})
    yes = after_citing(cited, "yes")

    assert await library.found(yes, in_hr, vector_weight=0) == ["pay"]
    assert await library.found(yes, in_hr, vector_weight=0, reuse_cited=False) == []
    assert await library.found(yes, MEMBERS, vector_weight=0) == []
    await library.add({"pay": "Bonuses are over."}, scope="channel:CHR")
    assert await library.found(yes, in_hr, vector_weight=0) == []


async def test_a_cited_passage_loses_to_the_answer_to_a_new_question(library):
    [cited] = await library.add({"pay": "Bonuses come in March."})
    await library.add(UNRELATED)

    assert await library.best(after_citing(cited, "Where do bicycles go?")) == "bikes"
