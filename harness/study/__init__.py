"""Haksung Lee's study: its plans, parts, drift gate, pretraining, figures and experiments."""

STUDY_WORKLOADS = ("constant", "sawtooth", "burst", "scroll")
