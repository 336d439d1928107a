"""The places that documents come from, behind one interface."""
