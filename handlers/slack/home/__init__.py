"""App Home, the agent view, and each channel's introduction and settings."""
