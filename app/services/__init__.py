"""Use cases, and a read model for each role."""
