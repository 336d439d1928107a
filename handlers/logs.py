"""A server's log."""

import logging

# At their debug level these log whole payloads: tokens, questions and documents.
_LIBRARY_LEVEL = logging.WARNING


def log_to_stderr(level: str) -> None:
    logging.basicConfig(
        level=_LIBRARY_LEVEL, format="%(asctime)s %(levelname)s %(name)s %(message)s", force=True
    )
    for ours in ("bot", "handlers"):
        logging.getLogger(ours).setLevel(level.upper())
