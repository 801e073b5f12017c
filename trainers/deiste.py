"""Trains DeIsTe, by default with asymmetric word embeddings, and exports it.

Example: python -m trainers.deiste --dataset=scitail
"""

from trainers import programs

if __name__ == "__main__":
    programs.train("deiste")
