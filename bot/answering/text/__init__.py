"""Passages and claims as words, figures, names and lines, for checking and quoting alike."""
