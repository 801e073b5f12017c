"""Fine-tunes the checker on your own labelled answers.

Example: python -m trainers.checker --train_file=rows.jsonl
"""

from awe_keras.cli import training_commands, training_flags
from trainers import programs

if __name__ == "__main__":
    programs.run(training_commands.train_checker, training_flags.of_checker())
