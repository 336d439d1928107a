"""Opaque ids, which are safe to show, to log and to put in a button."""

import secrets


def new_id() -> str:
    return secrets.token_hex(8)
