"""`python -m iosweep`."""

import sys

from iosweep.cli import main

if __name__ == "__main__":
    sys.exit(main())
