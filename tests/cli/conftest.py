"""Runs commands in this process, in an empty folder."""

import functools
import io
import json
import os
from typing import NamedTuple
from unittest import mock

import pytest

from awe_keras.classifier import EntailmentClassifier
from awe_keras.cli.program import main
from tests import tiny

# Loading and tracing a model takes seconds.
_load_once = functools.cache(EntailmentClassifier.load)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def refusal(self):
        assert self.status != 0
        (line,) = self.err.splitlines()
        assert line.startswith("Error: ")
        return line


@pytest.fixture
def classifier():
    return _load_once(str(tiny.DEISTE_RUN))


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(EntailmentClassifier, "load", _load_once)

    def run(command, *flags, model=tiny.DEISTE_RUN, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        model_flags = [f"--model={model}"] if model else []
        try:
            with mock.patch.dict(os.environ):
                status = main([command, *model_flags, *flags])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run
