"""Trains the stacked model, by default with AWE, and exports it.

Example: python -m trainers.stacked --dataset=scitail
"""

from absl import flags

from trainers import model_trainer, shared_flags

if __name__ == "__main__":
    shared_flags.define_model_flags()
    flags.DEFINE_integer("units", None, "Width of every block.")
    flags.DEFINE_integer("blocks", None, "Rounds of alignment and fusion.")
    flags.DEFINE_float("vector_dropout", None, "The rate on word vectors.")
    flags.adopt_module_key_flags(shared_flags)
    shared_flags.run(lambda: model_trainer.train("stacked"))
