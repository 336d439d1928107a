"""Settings for the local models and for search."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from bot.settings.group import Group

_ENGLISH_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
_ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"

_Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class RetrievalSettings(Group):
    """Search"""

    multilingual: bool = False
    """Use models that read many languages. Run `footnote reindex` after changing it."""
    embedder: str | None = Field(default=None, min_length=1)
    """A sentence-transformers model, by name or folder, in place of the preset's."""
    reranker: str | None = Field(default=None, min_length=1)
    """A cross-encoder, by name or folder, in place of the preset's."""
    model_device: str = Field(default="cpu", pattern=r"^(cpu|mps|xpu|cuda(:\d+)?)$")
    """Where the local models run: `cpu`, or a GPU such as `cuda` or `mps`."""
    model_threads: int | None = Field(default=None, ge=1, le=256)
    """Threads for the local models. By default OMP_NUM_THREADS, or one a core up to eight."""

    passages: int = Field(default=5, ge=1, le=100)
    """How many passages a search returns, at most."""
    tokens_per_passage: int = Field(default=440, ge=50, le=8000)
    """The passages share a budget of this many tokens each. None is ever cut to fit."""
    expansion: Literal["none", "neighbours", "section"] = "neighbours"
    """What joins a chunk while the budget lasts: up to two `neighbours`, its `section` (up to 16
    chunks), or `none`."""

    vector_weight: float = Field(default=1.0, ge=0, le=100)
    """The weight of the search by meaning. 0 turns it off."""
    keyword_weight: float = Field(default=1.0, ge=0, le=100)
    """The weight of the search by words. 0 turns it off."""
    leg_scores: bool = True
    """Reorder the shortlist that rank fusion picked by the two searches' own scores."""
    rerank: bool = True
    """Let the cross-encoder reorder the best candidates. Quoting and declining use it anyway."""
    rerank_candidates: int = Field(default=12, ge=1, le=200)
    """How many it reads, besides cited and official ones. Most of a search's time goes here."""
    rerank_margin: float = Field(default=0.5, ge=0, le=2)
    """It skips candidates further than this behind the best. First on both searches scores 1."""

    blend_history: bool = True
    """Search with a thread's last three exchanges too, at a lower weight, so that "yes" works."""
    reuse_cited: bool = True
    """Make the passages that the last answer cited candidates again."""
    strip_chit_chat: bool = False
    """Search without the greeting, the "could you tell me" and the thanks."""
    glossary: dict[_Phrase, _Phrase] = Field(default_factory=dict)
    """Acronyms and what they stand for, such as `PTO: paid time off`. Either finds the other."""
    proximity: bool = True
    """Favour the passages that have the question's words within one sentence."""
    exact_identifiers: bool = True
    """Favour the passages that have the question's `ERR_CONN_4012`, `v2.3.1` or `C++`."""
    prefer_official: bool = True
    """Put a relevant official document ahead of notes and threads."""
    remove_duplicates: bool = True
    """Drop a passage that nearly repeats a better one, unless a figure or a negation differs."""
    diversity: float = Field(default=0.0, ge=0, lt=1)
    """How much rank is traded for passages that differ from each other (MMR). 0 turns it off."""
    best_first_and_last: bool = False
    """Show the language model the best passages at both ends of its prompt."""

    multi_query: bool = False
    """Also search for the language model's rephrasings. It costs a model call."""
    hyde: bool = False
    """Also search near an answer that the language model imagines. It costs a model call."""
    decompose: bool = False
    """Let the language model search twice more for what is missing. It costs up to two calls."""

    @model_validator(mode="after")
    def _has_a_leg(self) -> Self:
        if not self.vector_weight and not self.keyword_weight:
            raise ValueError("vector_weight and keyword_weight are both 0: raise one of them")
        return self

    @property
    def embedder_name(self) -> str:
        return self.embedder or (_MULTILINGUAL_EMBEDDER if self.multilingual else _ENGLISH_EMBEDDER)

    @property
    def reranker_name(self) -> str:
        return self.reranker or (_MULTILINGUAL_RERANKER if self.multilingual else _ENGLISH_RERANKER)
