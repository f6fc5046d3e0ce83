"""`python -m wikisense`."""

import sys

from wikisense.cli.main import entry_point

if __name__ == "__main__":
    sys.exit(entry_point())
