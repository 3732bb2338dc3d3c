"""Thin commands over the code that the pages use."""
