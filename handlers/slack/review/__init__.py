"""Reviewing flags, fixing answers, and what the documents lack."""
