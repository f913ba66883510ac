"""`python -m para_bot`."""

import sys

from para_bot.cli import main

sys.exit(main())
