"""Answering in the sources' own words."""
