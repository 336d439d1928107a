"""The words that carry a text's meaning, for comparing one text with another."""

import re
import unicodedata

FUNCTION_WORDS = frozenset(
    """a about above according additionally after again all also although am among an and another
    any are as at be because been before being below besides between both but by can cannot could
    did do does doing done during each either else etc even ever every finally for from further
    furthermore get gets got had has have having he her here hers him his how however i if in
    include includes including indeed instead into is it its itself just like ll many may me might
    more moreover most much must my neither no none nor not of off on once one only onto or other
    others otherwise our ours out over own per please re s same shall she should since so some
    still such t than that the their theirs them themselves then there therefore these they this
    those though through thus to too under unless until up upon us ve very via was we well were what
    when whenever where whereas whether which while who whom whose why will with within without
    would yes yet you your yours yourself never don doesn didn isn aren wasn weren hasn haven
    couldn shouldn wouldn""".split()  # noqa: SIM905
)
_FOREIGN_WORDS = frozenset(
    """le la les des du de une un est sont et pour dans vous nous avec sur pas au aux ce il qui que
    der das und ist sind nicht ein eine mit von für zu im den dem auf wird werden sie beträgt gibt
    el los las es una y en por para con del se su di che è sono gli non della uma não são da em
    het een van zijn niet voor och är att det på ikke jest nie na się w z ve bir için""".split()  # noqa: SIM905
)
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\W\d_{_UNSPACED}]+|\d+")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_SUFFIX = re.compile(
    r"(?<=\w{3})(?:ations?|(?<=\w{4})als?|ing|ies|ied|ed|es|ly|ers?|e|ys?|(?<!s)s)$"
)
_STEM_LETTERS = 6
_NEGATION = re.compile(
    r"\b(?:not(?! only| just)|no(?![.,] ?\d|,|\W*$| matter)|never|cannot|none|neither|nobody"
    r"|nothing|\w+n['’ ]t|(?:do|does|did|is|are|ca|wo)nt"
    r"|nicht|kein\w*|nie|pas|jamais|aucun\w*|nunca|não|niet|geen|не|нет)\b|[不没未无]",
    re.I,
)
_NEGATIVE_WORD = re.compile(
    r"\b(?:without|un(?:able|available|paid|necessary|likely|known|supported)|in(?:eligible|valid)"
    r"|non|impossible|prohibit\w*|forbid\w*|banned|exclud\w+|exempt|except|lack\w*|fail\w*|avoid\w*"
    r"|refus\w+|optional|free|only|unless|until|rather|instead|nor)\b",
    re.I,
)


def words(text: str) -> list[str]:
    """Lower-case and without accents. Scripts without spaces give pairs of characters."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    found: list[str] = []
    for word in _WORD.findall(bare):
        if _IS_UNSPACED(word):
            found += [word[i : i + 2] for i in range(max(1, len(word) - 1))]
        else:
            found.append(word)
    return found


def stem(word: str) -> str:
    return word if word.isdigit() else _SUFFIX.sub("", word)[:_STEM_LETTERS]


def terms(text: str) -> frozenset[str]:
    """The stems of all but the function words."""
    return frozenset(terms_in_order(text))


def terms_in_order(text: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in words(text) if word not in FUNCTION_WORDS)


def share(wanted: frozenset[str], present: frozenset[str]) -> float:
    return len(wanted & present) / len(wanted) if wanted else 1.0


def is_english(text: str) -> bool:
    """True unless there is a sign of another language, so a bare figure or name counts."""
    letters = [character for character in text if character.isalpha()]
    if sum(character > "\u024f" for character in letters) > len(letters) / 5:
        return False
    # Capitalised words are left out because names such as Los Angeles say nothing.
    found = re.findall(r"[^\W\d_]+", text)
    found = [word.lower() for place, word in enumerate(found) if word.islower() or not place]
    foreign = sum(word in _FOREIGN_WORDS or not word.isascii() for word in found)
    return foreign <= sum(word in FUNCTION_WORDS and len(word) > 1 for word in found)


def ends_in_question(text: str) -> bool:
    return text.rstrip("*_ ").endswith(("?", "？", "؟"))


def negated_terms(text: str) -> list[frozenset[str]]:
    """For each negation, the first two terms that follow it in its clause."""
    scopes = []
    for negation in _NEGATION.finditer(text):
        clause = re.split(r"[,;:.()]", text[negation.end() :], maxsplit=1)[0]
        scopes.append(frozenset(terms_in_order(clause)[:2]))
    return scopes


def with_negations(text: str) -> list[tuple[str, bool]]:
    """The terms in order, each with whether a negation comes directly before it."""
    marked = []
    for place, stretch in enumerate(_NEGATION.split(text)):
        marked += [(each, place > 0 and n == 0) for n, each in enumerate(terms_in_order(stretch))]
    return marked


def sounds_negative(text: str) -> bool:
    """Whether it has a negation, or a word that a paraphrase might turn into one."""
    return bool(_NEGATION.search(text) or _NEGATIVE_WORD.search(text))
