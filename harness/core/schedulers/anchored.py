"""The Predictor learning online, while its loss pulls it toward a frozen copy of its first self."""

from typing import NamedTuple

from harness.core.frame import MISSED, Array
from harness.core.learner import learn, remember
from harness.core.network import ANCHOR, Network, new_network, predict
from harness.core.schedulers import predictor
from harness.core.weights import Weights


class State(NamedTuple):
    student: predictor.State
    teacher: Network


def start(seed: int, weights: Weights, pull: float = 0.1) -> State:
    """`pull` is the article's lambda."""
    student = predictor.start(seed, weights)
    learner = student.learner._replace(net=new_network(weights.values, anchor_weight=pull))
    return State(student._replace(learner=learner), new_network(weights.values))


def decide(state: State, frame: Array) -> int:
    student = state.student
    at = remember(student.learner, student.x, min(frame[MISSED], 1.0))
    student.learner.ring[at + ANCHOR] = state.teacher.p[0]
    learn(student.learner)
    level = predictor.choose(student, frame)
    predict(state.teacher, student.x)
    return level
