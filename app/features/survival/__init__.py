"""Survival beyond the end of a trial."""
