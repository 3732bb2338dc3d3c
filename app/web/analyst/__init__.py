"""Pages for results."""
