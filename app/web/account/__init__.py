"""Pages for getting in, and for choosing a study."""
