import sys

from retrovm.cli.main import retrovm

sys.exit(retrovm())
