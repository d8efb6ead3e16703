"""The article's experiments and repairs, and tests of its claims. Each file has a `run(lab)`."""

THE_FOUR = ("benchmark", "distillation", "divergence", "surfaces")
NAMES = (*THE_FOUR, "dagger", "anchored", "grid", "tier", "readout", "cosine", "costs", "claims")
