"""The app factory, access rules and routes."""
