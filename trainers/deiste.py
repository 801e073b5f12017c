"""Trains DeIsTe, by default with asymmetric word embeddings, and exports it.

Example: python -m trainers.deiste --dataset=scitail
"""

from absl import flags

from trainers import model_trainer, shared_flags

if __name__ == "__main__":
    shared_flags.define_model_flags()
    flags.DEFINE_integer("filters", None, "Width of both convolutions.")
    flags.adopt_module_key_flags(shared_flags)
    shared_flags.run(lambda: model_trainer.train("deiste"))
