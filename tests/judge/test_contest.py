import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.judge.contest import Contest, mean_losses
from harness.records.results import Results
from harness.records.runs import Arm
from harness.records.terms import ContestTerms
from tests.support import made_up_run


def contest(arms, blocks=8, baseline=None, seed=0):
    """arms: {"workload scheduler" or "scheduler": (jank, quality[, its spread[, flicker]])}"""
    rng, runs = np.random.default_rng(seed), []
    for key, given_figures in arms.items():
        workload, name = f"w {key}".split()[-2:]
        jank, quality, spread, flicker = (*given_figures, *(0, 0, 5e-4, 0)[len(given_figures) :])
        for rep, value in enumerate(rng.normal(jank, spread, blocks)):
            runs.append(made_up_run(name, rep, value, quality, workload, flicker=flicker))
    all_arms = list(dict.fromkeys(run.spec.arm for run in runs))
    return Contest(ContestTerms(all_arms, 1, 0.1, baseline)), runs


def verdict(*arguments, **options):
    question, runs = contest(*arguments, **options)
    return question.verdict(Results(runs))


def test_what_to_ship_weighs_jank_against_quality():
    arms = {"lazy": (0.0, 0.35), "fair": (0.02, 0.95), "rich": (0.12, 1.0)}
    assert verdict(arms).ship == {"w": "fair"}
    assert verdict(arms).verdict.startswith("Ship fair: ")
    early = verdict(arms, blocks=4)
    assert early.ship == {"w": None}
    assert early.verdict.startswith("Inconclusive: fair is ahead")


def test_a_visible_change_of_level_weighs_as_a_missed_vsync():
    arms = {"flickers": (0.0, 0.9, 5e-4, 0.06), "calm": (0.02, 0.9)}
    assert verdict(arms).ship == {"w": "calm"}


def test_while_the_leaders_are_undecided_a_baselines_twin_is_not_shipped():
    arms = {"new": (0.0, 0.96, 0.15), "twin": (0.0554, 0.9), "b1": (0.0555, 0.9)}
    found = verdict(arms, baseline="b1", seed=4)
    assert [c.outcome for c in found.comparisons] == ["inconclusive", "equivalent"]
    assert found.ship == {"w": None}
    assert found.verdict.startswith("Inconclusive: new is ahead")


def test_each_workload_has_its_own_answer():
    old = {f"{w} {name}": (0.25, 0.9) for w in "xy" for name in ("old", "twin")}
    found = verdict(old | {"x new": (0.05, 0.9), "y new": (0.27, 0.9)}, baseline="old")
    assert found.ship["x"] == "new"
    assert found.ship["y"] in ("old", "twin")


def test_two_challengers_that_never_met_are_said_to_be_untested():
    found = verdict({"a": (0.01, 0.9), "b": (0.02, 0.9), "old": (0.2, 0.9)}, baseline="old")
    assert found.verdict.startswith("Ship a:")
    assert found.verdict.endswith("a is untested against b.")


def test_an_equal_loss_is_equivalence_only_if_jank_and_quality_are_both_alike():
    alike = verdict({"a": (0.01, 0.9), "b": (0.012, 0.9), "c": (0.014, 0.9)})
    assert alike.verdict.startswith("Ship the simplest of a, b and c:")
    apart = verdict({"rich": (0.065, 1.0), "smooth": (0.0, 0.35)})
    assert (apart.comparisons[0].outcome, apart.ship) == ("trade-off", {"w": None})
    assert apart.verdict.startswith("A trade-off")


def test_a_beaten_arm_stops_running_unless_it_is_held_against_a_baseline():
    arms = {
        "a": (0.01, 0.9, 0.02),
        "b": (0.012, 0.9, 0.02),
        "c": (0.4, 0.9, 0.02),
        "d": (0.4, 0.9, 0.02),
    }
    question, runs = contest(arms)
    assert question.undecided_arms(runs) == [Arm("w", "a"), Arm("w", "b")]
    question, runs = contest(arms, baseline="c")
    assert question.undecided_arms(runs) == [Arm("w", "c"), Arm("w", "d")]


figures = st.tuples(
    st.sampled_from([0.0, 0.005, 0.02, 0.065, 0.3]),
    st.sampled_from([0.35, 0.9, 1.0]),
    st.sampled_from([1e-4, 0.004, 0.1]),
    st.sampled_from([0.0, 0.05]),
)


@settings(max_examples=80)
@given(
    st.lists(figures, min_size=2, max_size=5), st.sampled_from([None, "0", "1"]), st.integers(0, 99)
)
def test_what_is_shipped_is_never_beaten_nor_undecided_against_a_lower_loss(arms, baseline, seed):
    question, runs = contest({str(i): each for i, each in enumerate(arms)}, 8, baseline, seed)
    del runs[seed % len(runs)]  # cells and pairs then differ in their blocks
    found = question.verdict(Results(runs))
    if (shipped := found.ship["w"]) is None:
        assert not found.verdict.startswith("Ship")
        return
    losses = mean_losses(
        {str(i): [r for r in runs if r.spec.scheduler == str(i)] for i in range(len(arms))}, 0.1
    )
    own = [c for c in found.comparisons if shipped in (c.a, c.b)]
    assert all(c.loser != shipped for c in own)
    assert losses[shipped] == min(losses.values())
    assert any(c.winner == shipped or c.outcome == "equivalent" for c in own)
