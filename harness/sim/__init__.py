"""The compiled core at work: the ideal clock, replay and the leaderboard."""
