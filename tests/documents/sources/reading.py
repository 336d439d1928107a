"""Reading a source again and again, as the library does."""

from bot.documents.sources.source import Failed, Found


class Follower:
    """Keeps the validators of what was found, and reopens the source by its origin."""

    def __init__(self, sources, source, prefix=""):
        self._sources, self._source, self._prefix = sources, source, str(prefix)
        self.known = {}
        self.items = {}

    async def read(self):
        """Each item's outcome, by its source without the prefix."""
        items = [item async for item in self._source.items(dict(self.known))]
        self.items = {item.source.removeprefix(self._prefix): item for item in items}
        assert len(self.items) == len(items), "an item was given twice"
        for item in items:
            if isinstance(item, Found):
                self.known[item.source] = item.validator
            elif isinstance(item, Failed) and item.gone:
                self.known.pop(item.source, None)
        if self._source.origin:
            self._source = self._sources.reopen(self._source.origin)
        return {name: outcome(item) for name, item in self.items.items()}


def outcome(item):
    return "gone" if isinstance(item, Failed) and item.gone else type(item).__name__.lower()


async def only_item(source):
    [item] = [item async for item in source.items({})]
    return item


def text_of(found):
    return " ".join(block.text for block in found.content.blocks)


def write(root, files):
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data.encode() if isinstance(data, str) else data)
