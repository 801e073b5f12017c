"""Learning curves: as a picture, and for TensorBoard."""

import pathlib

import matplotlib.figure
import tensorflow as tf

from awe_keras._utils import files

History = list[dict[str, float]]


def plot(history: History, path: pathlib.Path) -> None:
    figure = matplotlib.figure.Figure(figsize=(9, 3.5), layout="constrained")
    losses, accuracy = figure.subplots(1, 2)
    epochs = [check["epoch"] for check in history]
    for key, name in (("loss", "train"), ("dev_loss", "dev")):
        losses.plot(epochs, [check[key] for check in history], "o-", label=name)
    losses.set(xlabel="Epoch", ylabel="Loss")
    losses.legend()
    percent = [100 * check["dev_accuracy"] for check in history]
    accuracy.plot(epochs, percent, "o-", color="C1")
    accuracy.set(xlabel="Epoch", ylabel="Dev accuracy (%)")
    with files.atomic_path(path) as partial:
        figure.savefig(partial, dpi=120)


def log_to_tensorboard(figures: dict[str, float], folder: pathlib.Path) -> None:
    try:
        writer = tf.summary.create_file_writer(str(folder))
        with writer.as_default(step=int(figures["step"])):
            for name in sorted(figures.keys() - {"step"}):
                tf.summary.scalar(name, figures[name])
        writer.close()
    except tf.errors.OpError as error:
        raise OSError(f"Could not write to {folder}.") from error
