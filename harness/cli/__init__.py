"""A module per command: arguments and wiring. Heavy imports wait until a command runs."""
