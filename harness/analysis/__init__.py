"""Metrics and statistics: pure functions over arrays and records."""
