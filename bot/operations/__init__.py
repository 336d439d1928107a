"""What whoever runs Footnote does to its data: back it up, look into it, and erase from it."""
