"""Where the `finetti` command starts: what only a program that owns its process may set."""

import os
import sys


def main() -> int:
    # The engine gives each core its own chunk, and BLAS threads would only spin beside them. NumPy reads this once.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from finetti import cli

    return cli.main(owns_process=True)


if __name__ == "__main__":
    sys.exit(main())
