from bot.retrieval.query import Exchange, Query


async def test_a_follow_up_is_searched_with_its_history(library):
    await library.add("paris", "Meals in Paris are capped at 45 euros a day.")
    await library.add("berlin", "Meals in Berlin are capped at 40 euros a day.")

    for city in ("Paris", "Berlin"):
        history = (Exchange(f"Hotel cap in {city}?", "It is 150 euros."),)
        assert (await library.found(Query("and meals?", history)))[0] == city.lower()
