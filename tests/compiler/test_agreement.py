from collections import Counter

from tests.compiler.agreement import DIFFERENT, SAME, outcomes


def test_generated_programs_agree_in_cpython_numba_and_javascript():
    results = outcomes(range(20))
    assert [seed for seed, verdict in results.items() if verdict == DIFFERENT] == []
    assert Counter(results.values())[SAME] >= 8
