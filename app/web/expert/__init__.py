"""Pages for answering."""
