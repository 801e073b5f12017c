"""The trainers, run as users run them."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys

import pytest

from awe_keras.models.bundle import Bundle
from tests import tiny

pytestmark = pytest.mark.slow

SAMPLE = ["--dataset=sample", *tiny.FLAGS]
DEISTE = [
    *SAMPLE,
    "--filters=6",
    "--epochs=3",
    "--output_dir=run",
]

# Runs a trainer that sends itself a signal halfway through a checkpoint.
_STRIKE = """
import os, runpy, sys
import numpy as np
signal, checkpoint = map(int, os.environ["STRIKE"].split())
save, count = np.savez, 0
def savez(path, **arrays):
    global count
    save(path, **arrays)
    count += "state" in path.name
    if count == checkpoint:
        os.truncate(path, 100)
        os.kill(os.getpid(), signal)
np.savez = savez
runpy.run_module("trainers.deiste", run_name="__main__")
"""


def _start(folder, *arguments, **variables):
    folder.mkdir(exist_ok=True)
    environment = os.environ | {"PYTHONPATH": str(tiny.ROOT)} | variables
    del environment["TF_CPP_MIN_LOG_LEVEL"]
    return subprocess.Popen(
        [sys.executable, *arguments],
        cwd=folder,
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A background shell starts its children deaf to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def _finish(process):
    try:
        output, errors = process.communicate()
    finally:
        process.kill()
    return process.returncode, output, errors


def _run(folder, *arguments, **variables):
    return _finish(_start(folder, *arguments, **variables))


def _metrics(folder):
    return json.loads((folder / "run" / "metrics.json").read_text())


def _cluster():
    with socket.socket() as first, socket.socket() as second:
        for each in (first, second):
            each.bind(("127.0.0.1", 0))
        workers = [f"127.0.0.1:{s.getsockname()[1]}" for s in (first, second)]
    return [
        json.dumps(
            {
                "cluster": {"worker": workers},
                "task": {"type": "worker", "index": index},
            }
        )
        for index in range(2)
    ]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    status, output, errors = _run(folder, "-m", "trainers.deiste", *DEISTE)
    assert status == 0, errors
    return folder, output, errors


def test_a_run_leaves_its_folder_and_its_export(unbroken):
    folder, output, errors = unbroken
    assert {path.name for path in (folder / "run").iterdir()} == {
        "awe_tables.npz",
        "config.json",
        "learning_curves.png",
        "logs",
        "metrics.json",
        "mined_pairs.tsv",
        "model.keras",
    }
    assert (folder / "saved_models/deiste_sample/1/saved_model.pb").is_file()
    metrics = _metrics(folder)
    assert metrics["test"]["examples"] == 200
    assert f"Test accuracy: {metrics['test']['accuracy']:.2%}" in output
    first_words = {line.split()[0] for line in errors.splitlines()}
    assert first_words == {"sample", "Train:", "Dev:", "Mined", "Epoch"}


def test_a_finished_run_is_reported_and_not_repeated(unbroken):
    folder, first_output, _ = unbroken
    shutil.rmtree(folder / "saved_models")
    status, output, errors = _run(folder, "-m", "trainers.deiste", *DEISTE)
    assert (status, output) == (0, first_output)
    assert (folder / "saved_models/deiste_sample/1").is_dir()
    assert "already finished" in errors


def test_a_run_survives_ctrl_c_and_sigkill_in_a_checkpoint(unbroken, tmp_path):
    command = ["-c", _STRIKE, *DEISTE, "--noexport", "--overwrite"]
    status, _, errors = _run(tmp_path, *command, STRIKE=f"{signal.SIGINT} 2")
    assert (status, errors.splitlines()[-1]) == (130, "Interrupted.")
    status, _, errors = _run(tmp_path, *command, STRIKE=f"{signal.SIGKILL} 2")
    assert status == -signal.SIGKILL
    assert "Resuming from step 24." in errors
    status, _, errors = _run(tmp_path, *command, STRIKE="0 -1")
    assert status == 0, errors
    assert _metrics(tmp_path)["resumed_from_step"] == 48
    assert _metrics(tmp_path)["test"] == _metrics(unbroken[0])["test"]
    tiny.assert_same_weights(
        Bundle.load(unbroken[0] / "run").model,
        Bundle.load(tmp_path / "run").model,
    )


# Runs a trainer, and prints a hash of the weights that this worker ends with.
_WORKER = """
import hashlib, os, runpy, signal
from awe_keras._utils import tensorflow_start
tensorflow_start.for_command()
from awe_keras._utils import files
from awe_keras.training.loop import training_loop
from awe_keras.training import fitting
fit, check = fitting.fit, training_loop._check
def report(*arguments):
    bundle, outcome = fit(*arguments)
    weights = b"".join(each.tobytes() for each in bundle.model.get_weights())
    print(hashlib.sha256(weights).hexdigest())
    return bundle, outcome
def check_or_die(step, state, *rest):
    if state.step == int(os.environ["DIE_AT"]):
        os.kill(os.getpid(), signal.SIGKILL)
    return check(step, state, *rest)
fitting.fit, training_loop._check = report, check_or_die
if '"index": 1' in os.environ["TF_CONFIG"]:
    files.atomic_path = None  # Only the chief may write.
runpy.run_module("trainers.deiste", run_name="__main__")
"""


def test_two_workers_match_one_and_survive_a_lost_worker(unbroken, tmp_path):
    def run_both(die_at):
        workers = [
            _start(
                tmp_path,
                *("-c", _WORKER, *DEISTE, "--noexport"),
                TF_CONFIG=config,
                DIE_AT=step,
            )
            for config, step in zip(_cluster(), ("-1", die_at), strict=True)
        ]
        try:
            return [_finish(worker) for worker in workers]
        finally:
            workers[1].kill()

    (status, _, errors), _ = run_both(die_at="48")
    assert status == 1
    assert "Lost contact with another worker" in errors.splitlines()[-1]

    chief, other = run_both(die_at="-1")
    assert (chief[0], other[0]) == (0, 0), (chief[2], other[2])
    assert other[1].splitlines() == chief[1].splitlines()[:1]
    assert _metrics(tmp_path)["resumed_from_step"] == 24
    tiny.assert_same_weights(
        Bundle.load(unbroken[0] / "run").model,
        Bundle.load(tmp_path / "run").model,
        tolerance=1e-3,
    )


def test_tables_from_the_awe_trainer_serve_decomp_att(tmp_path):
    status, output, errors = _run(
        tmp_path, "-m", "trainers.awe", *SAMPLE, "--output_dir=tables"
    )
    assert (status, output[:10]) == (0, "Tables for"), errors
    status, _, errors = _run(
        tmp_path,
        *("-m", "trainers.decomp_att", *SAMPLE, "--recipe=paper", "--units=6"),
        *("--intra_attention", "--epochs=1", "--awe_vectors=tables"),
        "--output_dir=run",
    )
    assert status == 0, errors
    assert _metrics(tmp_path)["awe"]
    assert (tmp_path / "run" / "awe_tables.npz").is_file()
    assert (tmp_path / "saved_models/decomp_att_sample/1").is_dir()


def test_init_from_starts_from_that_runs_weights(tmp_path):
    status, _, errors = _run(
        tmp_path,
        *("-m", "trainers.deiste", "--dataset=sample", "--noexport"),
        *(f"--init_from={tiny.DEISTE_RUN}", "--output_dir=run"),
        *("--epochs=1", "--learning_rate=1e-9"),
    )
    assert status == 0, errors
    tiny.assert_same_weights(
        Bundle.load(tiny.DEISTE_RUN).model,
        Bundle.load(tmp_path / "run").model,
        tolerance=1e-4,
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--recipe=best"], "--recipe=best"),
        (["--epocs=1"], "Did you mean: epochs"),
        (["scitail"], "only --flag=value"),
        (["--dataset=sample", "--epochs=0"], "Expected --epochs to be"),
    ],
)
def test_bad_input_gives_one_line_and_no_run(tmp_path, flags, message):
    status, _, errors = _run(tmp_path, "-m", "trainers.deiste", *flags)
    (line,) = errors.splitlines()
    assert status == 1
    assert message in line
    assert not (tmp_path / "runs").exists()


def test_the_quick_reproduction_fills_every_table_and_resumes(tmp_path):
    command = ["-m", "trainers.reproduce", "--quick", "--output_dir=grid"]
    status, tables, errors = _run(tmp_path, *command)
    assert status == 0, errors
    rows = [line for line in tables.splitlines() if " | DeIsTe | " in line]
    assert len(rows) == 38
    assert not any(" | 0 | " in line for line in tables.splitlines())
    assert (tmp_path / "grid" / "results.md").read_text() == tables
    assert (tmp_path / "grid" / "thresholds.png").is_file()
    assert not list((tmp_path / "grid" / "unfinished").iterdir())

    min((tmp_path / "grid" / "results").iterdir()).unlink()
    _, again, errors = _run(tmp_path, *command)
    assert (again, errors.count("Run ")) == (tables, 1)
