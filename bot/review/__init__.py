"""From a flag to a diagnosis, a correction and a regression test."""
