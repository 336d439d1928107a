import pytest

from bot.retrieval.small_talk import is_small_talk, strip_chit_chat


@pytest.mark.parametrize(
    "text",
    [
        "hi",
        "Hey there! :wave:",
        "Thanks a lot 🙏",
        "ok, great, thank you!",
        "Hi, how are you?",
        "谢谢",
        ":+1::skin-tone-3:",
        "+1",
        "🙏",
    ],
)
def test_greetings_and_thanks_are_small_talk(text):
    assert is_small_talk(text)


@pytest.mark.parametrize(
    "text",
    [
        "Hi, what is the notice period?",
        "thanks, and contractors?",
        "yes",
        "ok",
        "VPN",
        "hello world",
        "Thanksgiving?",
        "How are you deployed?",
        "Thanks! 2024?",
        "team?",
        ":lock:?",
        "ok :+1:",
        "+1 415 555 0100",
        "",
    ],
)
def test_a_real_question_is_never_small_talk(text):
    assert not is_small_talk(text)


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("Hi team, could you please tell me the hotel cap? Thanks!", "the hotel cap?"),
        ("hey how do I reset the VPN, please", "how do I reset the VPN"),
        ("Does anyone know who owns billing?", "who owns billing?"),
        ("Hello World fails to build", "Hello World fails to build"),
        ("Hi-res logo?", "Hi-res logo?"),
        ("How do we say thanks?", "How do we say thanks?"),
        ("Hello, ?", "Hello, ?"),
    ],
)
def test_only_the_politeness_is_stripped(text, bare):
    assert strip_chit_chat(text) == bare
