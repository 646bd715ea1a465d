# Before anything loads NumPy, as in the app.
import finetti  # noqa: F401
