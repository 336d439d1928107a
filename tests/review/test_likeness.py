from tests.review.people import RIGHT_HOURS, SATURDAY

PARAPHRASES = [
    "what are the office opening hours on saturday",
    "Hi, can you tell me the Saturday opening hours of the office please?",
    "What time does the office open on Saturday?",
]
LOOK_ALIKES = [
    "What are the office opening hours on Sunday?",
    "What are the office opening hours on weekends?",
    "What are the office opening hours?",
    "What are the gym opening hours on Saturday?",
    "What are the Berlin office opening hours on Saturday?",
]


async def test_paraphrases_are_told_from_look_alikes(engine):
    is_paraphrase = engine.likeness.is_paraphrase
    asked = [*PARAPHRASES, *LOOK_ALIKES]

    matched = [each for each in asked if await is_paraphrase(each, SATURDAY, RIGHT_HOURS)]

    assert matched == PARAPHRASES


async def test_asking_for_the_figure_that_an_answer_gives_is_a_paraphrase(engine):
    same = ["How long is the notice period", "how much notice do I have to give?"]
    other = ["How much is the notice period?", "How long is the notice period after probation?"]

    matched = [
        each
        for each in (*same, *other, "Who do I give notice to?")
        if await engine.likeness.is_paraphrase(each, "What is the notice period?", "12 weeks.")
    ]

    assert matched == same
