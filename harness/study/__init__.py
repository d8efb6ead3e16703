"""Run specs, plans, the result store and the file readers."""
