"""Metrics, intervals and questions: pure functions over arrays and records."""
