"""Testing each sentence that a language model writes against its sources."""
