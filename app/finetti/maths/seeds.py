import numpy as np


def generator(seed: int, *stream: int) -> np.random.Generator:
    """An independent stream for each (seed, *stream). Number chunks by position, so that cores do not matter."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=stream)))
