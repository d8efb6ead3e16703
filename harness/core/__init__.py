"""The per-frame logic, in the portable subset that numba compiles and the exporter translates."""
