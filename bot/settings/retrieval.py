"""Settings for the local models and for search."""

from pydantic import Field

from bot.settings.group import Group

_ENGLISH_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
_ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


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
    """How many passages a search returns."""
    rerank: bool = True
    """Let the cross-encoder reorder the best candidates."""

    @property
    def embedder_name(self) -> str:
        return self.embedder or (_MULTILINGUAL_EMBEDDER if self.multilingual else _ENGLISH_EMBEDDER)

    @property
    def reranker_name(self) -> str:
        return self.reranker or (_MULTILINGUAL_RERANKER if self.multilingual else _ENGLISH_RERANKER)
