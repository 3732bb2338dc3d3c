"""Tells open pages that a study changed."""
