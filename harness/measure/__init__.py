"""Measuring in Chromium."""
