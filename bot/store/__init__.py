"""The records, the index, the cache and the job queue."""
