"""The engine. It knows nothing of Slack or the terminal."""
