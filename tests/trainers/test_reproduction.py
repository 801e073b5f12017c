import numpy as np
import pytest
import scipy.stats

from trainers.reproduction import grid, report
from trainers.reproduction.results import Result, paired_difference


def _result(correct, total=100):
    return Result(0.5, np.arange(total) < correct)


def test_one_seed_gives_the_paired_t_interval():
    first, second = _result(80), _result(70)
    expected = scipy.stats.ttest_rel(
        first.is_correct * 1.0, second.is_correct * 1.0
    ).confidence_interval()
    gain, margin = paired_difference([first], [second])
    assert (gain - margin, gain + margin) == pytest.approx(tuple(expected))


def test_seeds_that_disagree_widen_the_interval():
    controls = [_result(70)] * 3
    steady = paired_difference([_result(80)] * 3, controls)
    unsteady = paired_difference([_result(n) for n in (70, 80, 90)], controls)
    assert steady[0] == pytest.approx(unsteady[0])
    assert steady[1] < steady[0] < unsteady[1]
    assert paired_difference(controls, controls) == (0, 0)


def test_runs_go_seed_by_seed_and_none_comes_twice():
    runs = grid.runs_of(["scitail", "scitail_controls"], most_seeds=2)
    assert [seed for _, seed in runs] == [0] * 7 + [1] * 7
    with pytest.raises(ValueError, match="Received: mnli"):
        grid.runs_of(["mnli"])


def test_a_result_file_is_read_back_or_named_as_damaged(tmp_path):
    path = tmp_path / "result.json"
    _result(3, 4).save(path)
    assert Result.load(path).is_correct.tolist() == [True] * 3 + [False]
    path.write_text("{")
    with pytest.raises(ValueError, match=r"result\.json is damaged"):
        Result.load(path)


def test_the_report_compares_only_seeds_that_both_arms_have(tmp_path):
    none, general, _ = grid.PARTS["few_pairs"].setups
    results = {
        (none, 0): _result(70),
        (none, 1): _result(10),
        (general, 0): _result(80),
    }
    text = report.write(results, ["few_pairs"], tmp_path, quick=False)
    assert "| none | 2 | 50.0 ± 0.0 | 40.0 ± 42.4 |" in text
    assert "| general | 1 | 50.0 | 80.0 | +10.0 (+4.0 to +16.0) |" in text
