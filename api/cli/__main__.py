"""`python -m api.cli` is the same as `skyjudge`."""

import sys

from api.cli import main

sys.exit(main())
