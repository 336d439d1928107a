"""Downloading from the web: which addresses are safe, and which answers are documents."""
