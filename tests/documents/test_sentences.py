import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.documents.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Ask Dr. Ruiz, e.g. on Friday.", "She knows."],
        ["It costs 3.50 in v2.3.1 of app.py.", "Upgrade to 2.4.", "Then restart."],
        ["J. R. Smith of the U.S. Navy agreed.", "He left the U.S.", "The rest stayed."],
        ["See No. 5 and Fig. 2.", "Really?", "Yes!"],
        ["He said “stop.”", "We did."],
        ["It is free .", "You may park ."],
        ["Combien ?", "« Vingt jours. »", "Merci !"],
        ["Am 3. Oktober ist z. B. frei.", "Danach nicht."],
        ["كم يوما؟", "خمسة أيام."],
        ["छुट्टी पाँच दिन है।", "धन्यवाद।"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_scripts_without_spaces_are_split_at_their_own_stops():
    assert split_sentences("休暇は25日です。「本当？」はい。") == [
        "休暇は25日です。",
        "「本当？」",
        "はい。",
    ]


def test_items_and_headings_stand_alone_but_a_wrapped_line_does_not():
    text = "# Steps\n1. Open the\nvalve\n2. Wait"
    assert split_sentences(text) == ["# Steps", "1. Open the\nvalve", "2. Wait"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.sampled_from('aB1 .!?。\n»"') | st.characters()))
def test_sentences_are_exact_substrings_that_cover_the_text(text):
    sentences = split_sentences(text)
    assert all(sentence in text for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
