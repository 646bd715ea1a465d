"""Bayesian learning and exchangeability, live."""

import os

__version__ = "1.0.0"

# The engine gives each core its own chunk. BLAS threads would only spin beside them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
