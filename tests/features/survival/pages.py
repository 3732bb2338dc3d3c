"""This feature's part in the access and accessibility tests."""

ROUTES = []
