"""Calibrant: structured expert elicitation in the browser."""
