"""From a source to chunks: fetching, reading each format, and chunking."""
