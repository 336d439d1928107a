"""Listeners run before the ack, so each only parses, then commits a job or opens a form."""
