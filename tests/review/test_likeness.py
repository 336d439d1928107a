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
