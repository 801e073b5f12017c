"""Trains decomposable attention, by default with AWE, and exports it.

Example: python -m trainers.decomp_att --dataset=scitail
"""

from trainers import programs

if __name__ == "__main__":
    programs.train("decomp_att")
