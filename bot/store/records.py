"""The records, as one value to pass around."""

from bot.store.audit import Audit
from bot.store.database import Database
from bot.store.document_changes import DocumentChanges
from bot.store.documents import Documents
from bot.store.jobs import Jobs
from bot.store.origins import Origins
from bot.store.people import People
from bot.store.state import State
from bot.store.traces import Traces


class Records:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.documents = Documents(database)
        self.changes = DocumentChanges(database)
        self.origins = Origins(database)
        self.jobs = Jobs(database)
        self.traces = Traces(database)
        self.people = People(database)
        self.audit = Audit(database)
        self.state = State(database)
