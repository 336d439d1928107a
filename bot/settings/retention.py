"""Settings for how long things are kept."""

from pydantic import Field

from bot.settings.group import Group


class RetentionSettings(Group):
    """What is kept, and for how long"""

    trace_days: float = Field(default=30, gt=0, le=36_500)
    """How long a question, its answer and their passages are kept. A flagged one stays a case."""
    audit_days: float = Field(default=730, gt=0, le=36_500)
    """How long the audit trail remembers who added, changed or removed a document."""
