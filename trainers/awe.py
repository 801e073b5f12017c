"""Mines word pairs and trains asymmetric word embeddings (AWE) on them.

Example: python -m trainers.awe --dataset=scitail --output_dir=runs/awe
"""

from awe_keras.cli import training_commands, training_flags
from trainers import programs

if __name__ == "__main__":
    programs.run(training_commands.train_tables, training_flags.of_tables())
