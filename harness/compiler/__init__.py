"""From portable Python to JavaScript."""
