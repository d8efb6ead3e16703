"""Fits the display model to frames that were measured in a browser."""
