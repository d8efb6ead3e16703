"""A scheduler is a file with two functions, and an optional third.

start(seed, **options) -> State    ordinary Python; builds a NamedTuple of numbers and arrays
decide(state, frame) -> level      portable; called once per frame
idle(state) -> None                portable; called when the browser has time to spare

With ANY_LADDER = True it chooses among the app's own levels; see harness.core.ladder.
With RESTS_AT_FULL = True, an app that takes onChange is given full quality when it stops drawing.
An option named when_idle, if there is one, turns idle() on and off. A list of option sets
named SWEEP becomes the curve on the leaderboard.
"""
