"""What to ship on one workload, from the comparisons that were made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from harness.judge.cells import Cell, describe
from harness.judge.comparisons import at_quality, in_series
from harness.judge.duels import Duel


@dataclass(frozen=True)
class Choice:
    """The leader has the lowest mean loss. The lists sort its rivals, best first."""

    leader: str
    beaten: list[str]
    equals: list[str]
    trade_offs: list[str]
    undecided: list[str]
    untested: list[str]

    @property
    def ship(self) -> str | None:
        tested = self.beaten or self.equals
        return self.leader if tested and not (self.undecided or self.trade_offs) else None


def choose(mean_losses: Mapping[str, float], duels: Sequence[Duel]) -> Choice:
    """A rival that anyone has beaten is out of the running, unless it beat the leader."""
    leader, *rivals = sorted(mean_losses, key=mean_losses.__getitem__)
    own = {duel.rival(leader): duel for duel in duels if leader in (duel.a, duel.b)}
    losers = {duel.loser for duel in duels}
    choice = Choice(leader, [], [], [], [], [])
    for rival in rivals:
        duel = own.get(rival)
        if duel and duel.winner == rival:
            choice.undecided.append(rival)
        elif duel and duel.winner == leader:
            choice.beaten.append(rival)
        elif rival in losers:
            continue
        elif duel is None:
            choice.untested.append(rival)
        elif duel.outcome == "equivalent":
            choice.equals.append(rival)
        elif duel.outcome == "trade-off":
            choice.trade_offs.append(rival)
        else:
            choice.undecided.append(rival)
    return choice


def in_words(choice: Choice, leader: Cell, duels: Sequence[Duel]) -> str:
    """Differences are those of the comparisons, which pair the runs, and not of the cells."""
    name, figures = choice.leader, describe(leader)

    def against(rival: str) -> str:
        duel = next(each for each in duels if {each.a, each.b} == {name, rival})
        sign = 1 if duel.a == name else -1
        jank_pp, changes = sign * duel.jank_diff_pp, sign * duel.switches_diff_per_min
        gain_pp = duel.quality_gain_pp(name)
        quality = "at an unknown quality" if gain_pp is None else at_quality(gain_pp)
        return (
            f"Against {rival}, {name} has {abs(jank_pp):.2f} points "
            f"{'more' if jank_pp > 0 else 'less'} jank, {quality}, "
            f"and {abs(changes):.0f} {'more' if changes > 0 else 'fewer'} changes a minute."
        )

    if choice.trade_offs and not choice.undecided:
        rival = choice.trade_offs[0]
        text = f"A trade-off: {name} and {rival} differ, but not in their loss. {against(rival)}"
    elif not choice.ship:
        text = (
            f"Inconclusive: {name} is ahead so far, with {figures}, "
            "but it would take more runs to be sure."
        )
    elif choice.equals:
        text = (
            f"Ship the simplest of {in_series([name, *choice.equals])}: they are equivalent in "
            f"jank and in quality, and {name} has {figures}."
        )
    else:
        text = f"Ship {name}: {figures}. {against(choice.beaten[0])}"
    if choice.untested:
        text += f" {name} is untested against {in_series(choice.untested)}."
    return text
