"""App Home and each channel's settings."""
