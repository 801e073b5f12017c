"""Checks that need a new process. They share one, as its imports are slow.

Usage: python -m tests.export.fresh_process WORK_FOLDER VERSION... < REQUEST
"""

import itertools
import json
import os
import pathlib
import shutil
import signal
import sys
from unittest import mock

import tensorflow as tf

from scripts.cpp_loader import CppModel


def without_text_ops(version, request):
    try:
        CppModel(version, text_ops=False).run("serving_default", request)
    except ValueError as error:
        return str(error)
    return ""


def plain_tensorflow(version, request):
    import tensorflow_text  # noqa: F401

    loaded = tf.saved_model.load(str(version))
    inputs = {role: tf.constant(texts) for role, texts in request.items()}
    outputs = loaded.signatures["serving_default"](**inputs)
    return outputs["probabilities"].numpy().tolist()


def export_and_die(version, export_dir, moment):
    """Exports, and is killed just before its file operation of that number."""
    from awe_keras.export import exporting

    operations = itertools.count()

    def count(event, _):
        is_file_operation = event == "open" or event.startswith("os.")
        if is_file_operation and next(operations) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    def copy_graph(root, folder, signatures):
        extras = shutil.ignore_patterns("assets.extra")
        shutil.copytree(version, folder, ignore=extras)

    # TensorFlow's threads do not survive a fork, so a finished graph is copied
    # in place of tracing one. All other writing is the export's own.
    tf.saved_model.save = copy_graph
    exporting.Signatures = exporting.requirements = mock.MagicMock()
    model, tokenizer = tf.Module(), mock.Mock(vocabulary=["a"], max_length=9)
    tokenizer.table, tokenizer.version = None, 1
    sys.addaudithook(count)
    exporting.export_model(model, tokenizer, ["a", "b"], export_dir)


def kill_exports(version, work):
    """Returns the exit code of each export, up to the first that finishes."""
    import awe_keras.export.exporting  # noqa: F401

    codes = []
    for moment in range(0, 1000, 3):
        child = os.fork()
        if child == 0:
            code = 1
            try:
                signal.alarm(60)
                export_and_die(version, work / str(len(codes)), moment)
                code = 0
            finally:
                os._exit(code)
        codes.append(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        if codes[-1] != -signal.SIGKILL:
            break
    return codes


def main():
    work, *versions = map(pathlib.Path, sys.argv[1:])
    request = json.load(sys.stdin)
    report = {"refusal": without_text_ops(versions[0], request)}
    report["answers"] = [plain_tensorflow(each, request) for each in versions]
    report["imported"] = [
        name for name in sys.modules if name.startswith("awe_keras")
    ]
    report["exit_codes"] = kill_exports(versions[0], work)
    print(json.dumps(report))


if __name__ == "__main__":
    main()
