"""Trains the stacked model, by default with AWE, and exports it.

Example: python -m trainers.stacked --dataset=scitail
"""

from trainers import programs

if __name__ == "__main__":
    programs.train("stacked")
