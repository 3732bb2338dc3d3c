"""Pages for running a study."""
