"""The golden export, the server's ops and `scripts.check_export`."""

import json
import re

import pytest
import tensorflow as tf
from tensorflow.core.protobuf import meta_graph_pb2

from awe_keras.export import exporting
from scripts import check_export, server_ops
from scripts.cpp_loader import CppModel
from tests import tiny
from tests.export import exports

pytestmark = pytest.mark.slow


def test_a_format_1_export_gives_its_recorded_answers(tmp_path, deiste):
    recorded = exports.unpack_golden(tmp_path / "1")
    with CppModel(tmp_path / "1") as loaded:
        assert recorded.keys() == loaded.signatures.keys()
        for name, call in recorded.items():
            outputs = exports.as_lists(loaded.run(name, call["inputs"]))
            exports.assert_same(outputs, call["outputs"])
            # Its clients still work with today's export.
            assert deiste.loaded.run(name, call["inputs"]).keys() >= {*outputs}
    with pytest.raises(ValueError, match="entailment, not_entailment"):
        exporting.check_class_names(tmp_path, ["yes", "no"])


def test_the_pinned_server_has_every_op_and_attribute(export):
    graph = server_ops.read_graph(export.folder)
    assert server_ops.faults(graph) == []
    assert graph.meta_info_def.stripped_default_attrs


@pytest.mark.parametrize(
    ("op", "attributes", "fault"),
    [
        ("TFText>Utf8Binarize", {}, "is not linked"),
        ("EagerPyFunc", {}, "needs Python or XLA"),
        ("XlaCallModule", {}, "needs Python or XLA"),
        ("PartitionedCall", {"_XlaMustCompile": {"b": True}}, "needs XLA"),
        ("MatMul", {"novel": {"b": True}}, "has no attribute novel"),
        (
            "Tanh",
            {"T": {"type": tf.int8.as_datatype_enum}},
            "does not take T=int8",
        ),
    ],
)
def test_a_fault_inside_a_function_is_found(op, attributes, fault):
    graph = meta_graph_pb2.MetaGraphDef()
    graph.graph_def.library.function.add().node_def.add(op=op, attr=attributes)
    assert server_ops.faults(graph) == [f"{op} {fault}"]


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.setattr(
        check_export.tensorflow_start, "for_command", lambda: None
    )
    path = tmp_path / "pairs.jsonl"
    rows = [
        json.dumps({"premise": premise, "hypothesis": hypothesis})
        for premise, hypothesis in zip(*exports.random_pairs(70), strict=True)
    ]
    path.write_text("\n".join(rows))
    return lambda model, export: check_export.main(
        [f"--model={model}", f"--export={export}", f"--input={path}"]
    )


def test_python_the_keras_file_and_the_loader_agree(check, export_of, capsys):
    assert check(tiny.DECOMP_ATT_RUN, export_of("decomp_att").folder) == 0
    assert "Largest difference on 70 pairs" in capsys.readouterr().out


def test_a_preset_is_checked_by_its_name(check, deiste, capsys):
    assert check("scitail", deiste.folder) == 1
    output = capsys.readouterr().out
    (line,) = re.findall(r"Python against \.keras file: (.*)", output)
    assert float(line) <= check_export.TOLERANCE


def test_another_models_export_fails_the_check(check, deiste, capsys):
    assert check(tiny.DECOMP_ATT_RUN, deiste.folder) == 1
    assert "differ by more than 1e-05" in capsys.readouterr().err


def test_the_check_wants_a_version_folder(check, deiste, capsys):
    assert check(tiny.DEISTE_RUN, deiste.folder.parent) == 1
    assert "Expected a version's folder" in capsys.readouterr().err
