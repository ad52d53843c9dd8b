"""`python -m lspdeck`."""

import os
import sys

# Python has put the current folder first, where a project's own `json.py` would stand in for the real one.
if not sys.flags.safe_path and sys.path[0] == os.getcwd():
    del sys.path[0]

from lspdeck.cli.main import main

sys.exit(main())
