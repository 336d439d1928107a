"""The records' tables. A change here needs a migration. Times are seconds since the epoch."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    UniqueConstraint,
    types,
)


class Text(types.TypeDecorator[str]):
    """PostgreSQL's text holds no NUL, and neither database takes half of a surrogate pair."""

    impl = types.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\\x00").encode(errors="backslashreplace").decode()


metadata = MetaData()

state = Table(
    "state",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

counters = Table(
    "counters",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
)

origins = Table(
    "origins",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("scope", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("location", Text, nullable=False),
    Column("page_limit", Integer),
    Column("labels", JSON, nullable=False),
    Column("excluded", JSON, nullable=False),
    Index("origins_by_location", "kind", "location"),
)

documents = Table(
    "documents",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("scope", Text, nullable=False),
    Column("source", Text, nullable=False),
    # 0 until the first version is indexed. Up to `last_version`, later ones are pending.
    Column("version", Integer, nullable=False),
    Column("last_version", Integer, nullable=False),
    Column("title", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("chunks", Integer, nullable=False),
    Column("url", Text),
    Column("author", Text),
    Column("date", Text),
    Column("tags", JSON, nullable=False),
    Column("official", Boolean, nullable=False),
    Column("expires", Text),
    Column("origin_id", Text),
    Column("validator", Text),
    Column("digest", Text),
    UniqueConstraint("owner", "scope", "source", name="documents_key"),
    Index("documents_by_scope", "scope"),
    Index("documents_by_origin", "origin_id"),
)

contents = Table(
    "contents",
    metadata,
    Column("document_id", Text, primary_key=True),
    Column("content", JSON, nullable=False),
)

erasures = Table(
    "erasures",
    metadata,
    Column("document_id", Text, primary_key=True),
    Column("removed_at", Double, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("key", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("sender", Text, nullable=False),
    Column("request", JSON, nullable=False),
    Column("progress", JSON, nullable=False),
    Column("state", Text, nullable=False),
    Column("deaths", Integer, nullable=False),
    Column("holder", Text),
    Column("free_at", Double, nullable=False),
    Column("accepted_at", Double, nullable=False),
    UniqueConstraint("key", name="jobs_key"),
    Index("jobs_by_state", "state", "free_at"),
)

traces = Table(
    "traces",
    metadata,
    Column("id", Text, primary_key=True),
    Column("created_at", Double, nullable=False),
    Column("asker", Text, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("declined", Boolean, nullable=False),
    Column("conversation", Text, nullable=False),
    Column("thread", Text),
    Column("posted_in", Text),
    Column("posted_as", Text),
    # What a reader needs, in order and with spaces between.
    Column("scopes", Text, nullable=False),
    Column("expired", Boolean, nullable=False),
    Column("trace", JSON, nullable=False),
    Index("traces_by_thread", "conversation", "thread"),
    Index("traces_by_message", "posted_in", "posted_as"),
    Index("traces_by_age", "created_at"),
    Index("traces_by_expiry", "expired", "created_at"),
)

trace_documents = Table(
    "trace_documents",
    metadata,
    Column("trace_id", Text, primary_key=True),
    Column("document_id", Text, primary_key=True),
    Column("cited", Boolean, nullable=False),
    Index("traces_by_document", "document_id"),
)

people = Table(
    "people",
    metadata,
    Column("id", Text, primary_key=True),
    Column("standing", Text, nullable=False),
    Column("admin", Boolean, nullable=False),
    Column("name", Text, nullable=False),
    Column("seen_at", Double, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("document_id", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("detail", Text, nullable=False),
    # Readers remember the last id that they saw, so one is never used again.
    sqlite_autoincrement=True,
)
