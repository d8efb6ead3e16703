"""The parts of the `forecast` scheduler. docs/forecast.md explains how they fit together."""
