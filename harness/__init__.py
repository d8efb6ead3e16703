"""Which frame scheduler should this animation ship with? The Python API is `harness.api`."""
