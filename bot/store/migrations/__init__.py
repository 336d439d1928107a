"""Alembic migrations: each stored format leads to the next."""
