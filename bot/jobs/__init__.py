"""Running accepted work: once, to the end, whatever crashes."""
