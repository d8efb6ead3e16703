"""The compiled core: the ideal clock, replay and offline training."""
