"""Failures that a user can act on. The command line prints their message and exits."""


class HarnessError(Exception):
    exit_code = 2


class InputError(HarnessError, ValueError):
    """Bad usage or bad input."""


class MeasurementError(HarnessError):
    """The browser or the machine could not deliver a valid measurement."""

    exit_code = 4
