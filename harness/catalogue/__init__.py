"""Schedulers, workloads and recordings, by name or by file."""
