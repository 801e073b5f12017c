"""Reproduces the AWE paper's tables and figures, with controls.

The same command goes on where it stopped. docs/reproduction.md has the results.

Example: python -m trainers.reproduce --quick
"""

import pathlib

from absl import flags

from awe_keras._utils import console
from trainers import shared_flags
from trainers.reproduction import grid
from trainers.shared_flags import FLAGS


def reproduce() -> None:
    runs = grid.runs_of(FLAGS.parts, 1 if FLAGS.quick else FLAGS.seeds)
    console.start_tensorflow()
    from awe_keras.training.loop import strategies
    from trainers.reproduction import report
    from trainers.reproduction.study import Study

    strategy = strategies.create("mirrored")
    strategies.make_repeatable(xla=False)
    name = "reproduce_quick" if FLAGS.quick else "reproduce"
    folder = pathlib.Path(FLAGS.output_dir or f"runs/{name}")
    study = Study(
        folder,
        FLAGS.data_dir,
        FLAGS.word_vectors,
        FLAGS.snli_epochs,
        FLAGS.quick,
    )
    for place, (setup, seed) in enumerate(runs, start=1):
        if not FLAGS.report_only and study.result(setup, seed) is None:
            console.say(f"Run {place} of {len(runs)}: {setup}, seed {seed}.")
            study.run(setup, seed, strategy)
    finished = {run: study.result(*run) for run in runs}
    print(report.write(finished, FLAGS.parts, folder, FLAGS.quick))


if __name__ == "__main__":
    flags.DEFINE_list("parts", list(grid.PARTS), "The experiments to run.")
    flags.DEFINE_integer("seeds", None, "At most this many.", lower_bound=1)
    flags.DEFINE_integer("snli_epochs", 1, "Passes over SNLI.", lower_bound=1)
    flags.DEFINE_string(
        "word_vectors",
        "glove.840B.300d",
        "For the paper recipe and the sweeps of T+: a file or a name.",
    )
    shared_flags.define_data_dir()
    flags.DEFINE_string("output_dir", None, "Default: runs/reproduce.")
    flags.DEFINE_bool("quick", False, "One seed of everything, on `sample`.")
    flags.DEFINE_bool("report_only", False, "Report what has finished.")
    flags.adopt_module_key_flags(shared_flags)
    shared_flags.run(reproduce)
