"""Trains decomposable attention, by default with AWE, and exports it.

Example: python -m trainers.decomp_att --dataset=scitail
"""

from absl import flags

from trainers import model_trainer, shared_flags

if __name__ == "__main__":
    shared_flags.define_model_flags()
    flags.DEFINE_integer("units", None, "Width of the hidden layers.")
    flags.DEFINE_bool("intra_attention", None, "Attend within sentences too.")
    flags.adopt_module_key_flags(shared_flags)
    shared_flags.run(lambda: model_trainer.train("decomp_att"))
