"""What Slack shows: plain functions from values to blocks."""
