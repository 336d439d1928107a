"""Printing receipts as they come, under a progress bar."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Self

from bot.library.receipt import Receipt, Status
from bot.words import count
from handlers.cli.output import complain, note, progress_bar, say, say_json

if TYPE_CHECKING:
    from bot.documents.document import Document


class ReceiptPrinter:
    def __init__(self, activity: str, as_json: bool) -> None:
        self.documents: list[Document] = []
        self._as_json = as_json
        self._outcomes: Counter[Status] = Counter()
        self._bar = progress_bar()
        self._task = self._bar.add_task(activity, total=None)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()
        if self._outcomes.total() > 1 and not self._as_json:
            note(", ".join(f"{n:,} {status}" for status, n in self._outcomes.items()))

    @property
    def failed(self) -> bool:
        return Status.FAILED in self._outcomes

    def expect(self, more: int | None) -> None:
        if more:
            self._bar.update(self._task, total=self._outcomes.total() + more)

    def print(self, receipt: Receipt) -> None:
        from bot.json_rows import receipt_row

        self._outcomes[receipt.status] += 1
        self._bar.advance(self._task)
        document = receipt.document
        if document:
            self.documents.append(document)
        if self._as_json:
            say_json(receipt_row(receipt))
        elif document is None:
            complain(f"{receipt.status:9} {receipt.source}: {receipt.error}")
        else:
            outcome = receipt.error or f"{count(document.chunks, 'passage')}, {document.scope}"
            say(f"{receipt.status:9} {receipt.source} ({outcome})")
            for warning in receipt.warnings:
                note(f"{'':9} {warning}")
