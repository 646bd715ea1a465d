import sys

from finetti.cli import main

sys.exit(main())
