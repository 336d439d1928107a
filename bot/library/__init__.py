"""Adding, finding, changing and removing documents."""
