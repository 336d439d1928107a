"""What people read of a run, a comparison or a sweep: tables, and one self-contained page."""
