"""Files of every supported format, read into blocks of text under their headings."""

from bot.documents.readers.files import read_file
from bot.documents.readers.formats import is_readable_name
from bot.documents.readers.raw import RawFile

__all__ = ["RawFile", "is_readable_name", "read_file"]
