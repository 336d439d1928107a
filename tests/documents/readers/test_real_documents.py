import re

from benchmarks.extraction import outcomes, read_checks
from bot.documents.chunking import chunk_content
from bot.documents.content import TokenLimit
from bot.documents.sources.source import Failed, Found
from bot.settings.reading import ReadingSettings
from tests.documents.readers.samples import items_of
from tests.shared_data import shared_path

LIMIT = TokenLimit(254, lambda text: len(re.findall(r"\w{1,8}|\S", text)))


def test_real_documents_pass_their_checks():
    folder = shared_path("documents")
    results = {}
    for check in read_checks(folder):
        items = items_of(check["file"], (folder / check["file"]).read_bytes(), ocr_languages="")
        passages = [
            {"text": chunk.text, "page": chunk.page}
            for item in items
            if isinstance(item, Found)
            for chunk in chunk_content(item.content, LIMIT, ReadingSettings())
        ]
        errors = [item.error for item in items if isinstance(item, Failed)]
        results |= {(check["file"], name): ok for name, ok in outcomes(check, passages, errors)}

    assert len(results) >= 82
    assert [name for name, ok in results.items() if not ok] == []
