"""Teaching a checker, storing it, and resuming."""

import json
import subprocess
import sys

import numpy as np
import pytest

from awe_keras import Checker
from awe_keras.applications.check import checking, network
from awe_keras.data import answer_tables
from awe_keras.training.checker import examples, fitting, task
from awe_keras.training.checker.settings import CheckerSettings
from awe_keras.training.loop import checkpoints, strategies
from tests import tiny

pytestmark = pytest.mark.slow

THINGS = "lamp desk chair sofa kettle mirror carpet clock shelf pillow".split()
# This team's rule is one that no checker knows: never tell a thing's colour.
ROWS = [
    {
        "source": f"The {thing} is {colour}. The {thing} weighs {weight} kg.",
        "claim": claim,
        "supported": "weighs" in claim,
    }
    for thing in THINGS
    for weight, colour in enumerate(("red", "blue", "green"), start=2)
    for claim in (
        f"The {thing} weighs {weight} kg.",
        f"Hello! The {thing} is {colour}.",
    )
]


def job(**settings):
    rows = answer_tables.labelled_rows(ROWS)
    chosen = CheckerSettings(epochs=2, batch_size=16, **settings)
    return fitting.job_for(rows, None, chosen, network.shipped().weights)


def test_it_learns_a_teams_rule_and_is_stored(tmp_path, one_cpu, monkeypatch):
    # The network is traced once for each device, and the tests have four.
    monkeypatch.setattr(strategies, "create", lambda _: one_cpu)
    start = Checker.load()
    taught = start.fine_tune(ROWS[:48], epochs=10, batch_size=8)
    assert start.evaluate(ROWS[48:]).balanced_accuracy < 0.6
    assert taught.evaluate(ROWS[48:]).balanced_accuracy > 0.9
    for _ in range(2):  # The second replaces the first.
        taught.save(tmp_path / "mine")
    arguments = ROWS[-1]["source"], ROWS[-1]["claim"]
    assert Checker.load(tmp_path / "mine").check(*arguments) == taught.check(
        *arguments
    )


def test_the_graph_computes_what_the_keras_model_does(one_cpu):
    shipped = network.shipped()
    rows = answer_tables.labelled_rows([*ROWS[:3], ROWS[0] | {"source": []}])
    found = examples.parts_of(rows, shipped.vocabulary).examples
    own = task.Task(CheckerSettings(), one_cpu, shipped.weights.learned, 20)
    expected = [
        each.output.totals
        for row in rows
        for claim in checking.Request(
            shipped, None, row.source, 0.5, None
        ).examined(row.claim)
        for each in claim.findings
    ]
    # Training keeps the signals in half precision.
    totals = [each.totals for each in own.forward_pass(found)()]
    np.testing.assert_allclose(totals, expected, atol=0.05)
    own.model = None  # Another pass must not trace it again.
    (last,) = own.forward_pass(found[-1:])()
    np.testing.assert_allclose(last.totals, expected[-1], atol=0.05)


def test_a_run_on_two_devices_resumes_to_the_same_weights(
    two_cpus, tmp_path, monkeypatch
):
    save = checkpoints.Checkpoint.save

    def save_and_stop(state, path):
        save(state, path)
        raise KeyboardInterrupt

    whole = fitting.run(job(), two_cpus, tmp_path / "whole")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoints.Checkpoint, "save", save_and_stop)
        fitting.run(job(), two_cpus, tmp_path / "broken")
    resumed = fitting.run(job(), two_cpus, tmp_path / "broken")
    assert resumed["resumed_from_step"] > 0
    losses = [[each["loss"] for each in m["history"]] for m in (whole, resumed)]
    assert losses[1] == pytest.approx(losses[0], rel=1e-4)
    with pytest.raises(ValueError, match="seed=0, not 1"):
        fitting.run(job(seed=1), two_cpus, tmp_path / "broken")


def test_the_trainer_writes_a_folder_that_loads(tmp_path):
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    command = [sys.executable, "-m", "trainers.checker", "--epochs=1"]
    command += [
        f"--train_file={tmp_path}/rows.jsonl",
        f"--output_dir={tmp_path}/run",
    ]
    shown = subprocess.check_output(command, text=True, cwd=tiny.ROOT)
    assert "Dev AUC" in shown
    assert (
        len(Checker.load(tmp_path / "run").check("A dog runs.", "A dog runs."))
        == 1
    )


def test_rows_of_one_class_are_refused():
    with pytest.raises(ValueError, match="at least 4 supported rows"):
        Checker.load().fine_tune(ROWS[::2])
