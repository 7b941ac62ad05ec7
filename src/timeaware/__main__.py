"""`python -m timeaware`."""

import sys

from timeaware.cli import main

sys.exit(main())
