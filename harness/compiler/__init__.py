"""From portable Python to JavaScript, and to machine code."""
