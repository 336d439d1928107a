"""The eval set, and measuring answers against it."""
