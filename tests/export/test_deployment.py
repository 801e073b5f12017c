"""The server's configuration files, and the real server if there is one."""

import contextlib
import inspect
import itertools
import json
import re
import shutil
import socket
import subprocess

import numpy as np
import pytest
import yaml
from google.protobuf import (
    descriptor_pb2,
    descriptor_pool,
    message_factory,
    text_format,
    wrappers_pb2,
)
from tensorflow_serving.config import model_server_config_pb2

from awe_keras import ServingClient
from scripts import server_ops
from tests import tiny
from tests.export import exports

CONFIGS = tiny.ROOT / "saved_models"
PAGE = (tiny.ROOT / "docs" / "deployment.md").read_text("utf-8")
IMAGE = f"tensorflow/serving:{server_ops.SERVER_VERSION}"

# tensorflow-serving-api lacks these. The fields are those of the server's
# session_bundle_config.proto and monitoring_config.proto.
_NUMBER = ".google.protobuf.Int64Value"
_MESSAGES = {
    "BatchingParameters": {
        "max_batch_size": _NUMBER,
        "batch_timeout_micros": _NUMBER,
        "max_enqueued_batches": _NUMBER,
        "num_batch_threads": _NUMBER,
        "pad_variable_length_inputs": "TYPE_BOOL",
    },
    "PrometheusConfig": {"enable": "TYPE_BOOL", "path": "TYPE_STRING"},
    "MonitoringConfig": {"prometheus_config": ".PrometheusConfig"},
}


def parse(file_name, message_name):
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(wrappers_pb2.DESCRIPTOR.serialized_pb)
    schema = descriptor_pb2.FileDescriptorProto(
        name="configs.proto", dependency=[wrappers_pb2.DESCRIPTOR.name]
    )
    for name, fields in _MESSAGES.items():
        message = schema.message_type.add(name=name)
        for number, (field, kind) in enumerate(fields.items(), 1):
            key = "type_name" if kind.startswith(".") else "type"
            message.field.add(name=field, number=number, **{key: kind})
    pool.Add(schema)
    found = pool.FindMessageTypeByName(message_name)
    empty = message_factory.GetMessageClass(found)()
    return text_format.Parse((CONFIGS / file_name).read_text(), empty)


def served_models(text):
    config = model_server_config_pb2.ModelServerConfig()
    return text_format.Parse(text, config).model_config_list.config


def assert_names_our_files(arguments):
    flags = dict(each.removeprefix("--").split("=") for each in arguments)
    paths = [value for flag, value in flags.items() if flag.endswith("_file")]
    assert len(paths) == 3 and flags["enable_batching"] == "true"
    assert flags["allow_version_labels_for_unavailable_models"] == "true"
    for path in paths:
        assert (CONFIGS / path.removeprefix("/models/")).is_file()


def test_models_config_names_the_default_export_folder():
    (model,) = served_models((CONFIGS / "models.config").read_text())
    assert model.name == "deiste_scitail"
    assert model.base_path == "/models/deiste_scitail"
    assert model.model_platform == "tensorflow"


def test_the_pages_file_is_the_second_step_of_a_roll_out():
    (text,) = re.findall(r"```text\n(model_config_list.*?)```", PAGE, re.S)
    (model,) = served_models(text)
    versions = list(model.model_version_policy.specific.versions)
    assert (versions, dict(model.version_labels)) == [*roll_out_steps(1, 2)][1]


class LabellingServer:
    """Reads its file as `ServerCore::UpdateModelVersionLabelMap` does.

    It was started with `--allow_version_labels_for_unavailable_models`.
    """

    def __init__(self):
        self.available, self.labels = set(), {}

    def read(self, versions, labels):
        for label, version in labels.items():
            moves = self.labels.get(label, version) != version
            if moves and version not in self.available:
                raise ValueError("not currently available for inference")
        self.available, self.labels = set(versions), labels


def roll_out_steps(old, new):
    """The page's table, as the versions and labels of each step's file."""
    rows = re.findall(r"^\| \d\. \w+ \| (.*) \|$", PAGE, re.M)
    for row in rows:
        row = row.replace("OLD", str(old)).replace("NEW", str(new))
        versions, *labelled = row.replace("`", "").split(" | ")
        labels = zip(("stable", "trial"), labelled, strict=True)
        yield (
            json.loads(versions),
            {name: int(cell) for name, cell in labels if cell != "left out"},
        )


def test_the_pages_steps_roll_out_and_back_again_and_again():
    server = LabellingServer()
    server.read([1], {"stable": 1})
    for old, new in itertools.pairwise([1, 2, 3, 2, 4, 2]):
        load, trial, switch, unload = roll_out_steps(old, new)
        for step in load, trial, load, trial, switch, load, switch, unload:
            loaded = server.available
            server.read(*step)
            # No client of a label waits for a version to load.
            assert set(server.labels.values()) <= loaded & server.available
        assert (server.available, server.labels) == ({new}, {"stable": new})


def test_loading_and_moving_a_label_in_one_edit_is_refused():
    server = LabellingServer()
    server.read([1, 2], {"stable": 2, "trial": 2})
    with pytest.raises(ValueError, match="not currently available"):
        server.read([2, 3], {"stable": 2, "trial": 3})


def test_batching_takes_the_clients_requests_and_adds_no_words():
    batching = parse("batching.config", "BatchingParameters")
    default = inspect.signature(ServingClient).parameters["batch_size"].default
    assert batching.max_batch_size.value >= default
    assert not batching.pad_variable_length_inputs


def test_compose_runs_the_pinned_image_on_this_folder():
    compose = yaml.safe_load((CONFIGS / "compose.yaml").read_text())
    (service,) = compose["services"].values()
    assert set(re.findall(r"tensorflow/serving:[\d.]*\d", PAGE)) == {IMAGE}
    assert (service["image"], service["platform"]) == (IMAGE, "linux/amd64")
    assert service["volumes"] == [".:/models:ro"]
    assert service["environment"]["TF_CPU_ALLOCATOR_USE_BFC"] == "true"
    assert service["environment"]["NVIDIA_TF32_OVERRIDE"] == "0"
    assert all(port.startswith("127.0.0.1:") for port in service["ports"])
    assert_names_our_files(service["command"])


def test_the_kubernetes_manifest_fits_together():
    text = (CONFIGS / "kubernetes.yaml").read_text()
    deployment, service, scaler = yaml.safe_load_all(text)
    pod = deployment["spec"]["template"]
    (container,) = pod["spec"]["containers"]
    assert container["image"] == IMAGE
    assert {"name": "NVIDIA_TF32_OVERRIDE", "value": "0"} in container["env"]
    assert pod["spec"]["nodeSelector"] == {"kubernetes.io/arch": "amd64"}
    assert_names_our_files(container["args"])

    labels = pod["metadata"]["labels"]
    assert deployment["spec"]["selector"]["matchLabels"] == labels
    assert service["spec"]["selector"] == labels
    ports = {port["name"] for port in container["ports"]}
    assert {port["targetPort"] for port in service["spec"]["ports"]} == ports
    for probe in ("startupProbe", "readinessProbe"):
        path = container[probe]["httpGet"]["path"]
        assert path == "/v1/models/deiste_scitail/metadata"
    assert container["livenessProbe"]["tcpSocket"]["port"] in ports

    target = scaler["spec"]["scaleTargetRef"]
    assert target["name"] == deployment["metadata"]["name"]
    (metric,) = scaler["spec"]["metrics"]
    assert metric["resource"]["name"] in container["resources"]["requests"]

    prometheus = parse("monitoring.config", "MonitoringConfig")
    scraped = pod["metadata"]["annotations"]["prometheus.io/path"]
    assert prometheus.prometheus_config.enable
    assert prometheus.prometheus_config.path == scraped


def free_ports(count):
    with contextlib.ExitStack() as stack:
        held = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
        return [stack.enter_context(each).getsockname()[1] for each in held]


@pytest.mark.skipif(
    not shutil.which("tensorflow_model_server"),
    reason="tensorflow_model_server is not on the PATH.",
)
def test_the_real_server_gives_the_loaders_answers(export):
    grpc_port, rest_port = free_ports(2)
    flags = {
        "port": grpc_port,
        "rest_api_port": rest_port,
        "model_name": "nli",
        "model_base_path": export.folder.parent,
        "enable_batching": "true",
        "batching_parameters_file": CONFIGS / "batching.config",
        "monitoring_config_file": CONFIGS / "monitoring.config",
    }
    arguments = [f"--{flag}={value}" for flag, value in flags.items()]
    texts = exports.random_pairs(200)
    expected = export.run(*texts)["probabilities"]
    urls = f"http://127.0.0.1:{rest_port}", f"grpc://127.0.0.1:{grpc_port}"
    with subprocess.Popen(["tensorflow_model_server", *arguments]) as server:
        try:
            for url in urls:
                # The server opens its ports once the model is loaded.
                with ServingClient(url, "nli", retries=99, timeout=120) as nli:
                    answers = nli.predict(*texts)
                found = [[*each.probabilities.values()] for each in answers]
                np.testing.assert_allclose(found, expected, atol=1e-5)
        finally:
            server.kill()
