"""`python -m awe_keras`."""

import sys

from awe_keras.cli.program import main

if __name__ == "__main__":
    sys.exit(main())
