import os

# Before anything loads NumPy, as in the app.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
