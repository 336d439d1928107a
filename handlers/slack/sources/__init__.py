"""Documents that live in Slack: files, notes and threads."""
