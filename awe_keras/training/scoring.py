"""What a finished run reports: its metrics and its learning curves."""

import pathlib

import matplotlib.figure

from awe_keras._utils import files
from awe_keras.data.pairs import Splits
from awe_keras.evaluation import answers, calibration
from awe_keras.export.predictor import Predictor
from awe_keras.models.bundle import Bundle
from awe_keras.training.loop.training_loop import Figures, Outcome
from awe_keras.training.run_folder import Metrics


def metrics_of(trained: Bundle, splits: Splits, outcome: Outcome) -> Metrics:
    """Scores dev and test, and returns what `metrics.json` holds."""
    predictor, scores = Predictor(trained), {}
    for name, pairs in (("dev", splits.dev), ("test", splits.test)):
        if pairs is None:
            continue
        answered, truncated = predictor.score(pairs.premises, pairs.hypotheses)
        scored = answers.line_up(
            answered, trained.class_names, pairs.labels, splits.train.labels
        )
        scores[name] = {
            "accuracy": scored.accuracy,
            "balanced_accuracy": scored.balanced_accuracy,
            "recall": scored.recalls,
            "examples": len(pairs),
            "calibration_error": calibration.calibration_error(scored),
            "truncated": int(truncated.sum()),
        }
    return {
        **scores,
        **about_the_data(splits),
        "resumed_from_step": outcome.resumed_from_step,
        "awe": trained.has_awe,
        "temperature": trained.temperature,
        "history": outcome.history,
    }


def about_the_data(splits: Splits) -> Metrics:
    train = {"examples": len(splits.train), "partial": splits.partial_train}
    return {"train": train, "notes": list(splits.notes)}


def plot(history: list[Figures], path: pathlib.Path) -> None:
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
