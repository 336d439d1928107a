"""Looking at, and damaging, what is stored."""


def holding(folder, text):
    """The files under a folder whose bytes hold this text, in any case."""
    wanted = text.lower().encode()
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)) for path in files if wanted in path.read_bytes().lower()}


def places(folder, text):
    """The entries of the data folder itself in which the text is found."""
    return {name.split("/")[0].split(".")[0] for name in holding(folder, text)}


def index_files(data, pattern="*"):
    return [path for path in (data / "index").rglob(pattern) if path.is_file()]


def tables(data):
    return [path.name for path in (data / "index").glob("chunks_*")]


def variables(settings):
    """The environment in which the footnote command uses the same storage."""
    url = settings.database_url
    shared = (
        {"DATABASE_URL": url.get_secret_value(), "FOOTNOTE_INDEX_URI": settings.index_uri}
        if url
        else {}
    )
    return {"FOOTNOTE_DATA": settings.data, **shared}
