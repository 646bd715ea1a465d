"""Runs a model in PyMC with nutpie, as the baseline for what Finetti works out without a sampler.

Neither is in the lock. They go into an environment of their own under build/, which is made on first use.
Run as a script in that environment, this file samples the model that it is sent.
"""

import json
import os
import subprocess
import sys
import time
import venv
from dataclasses import dataclass
from pathlib import Path

PACKAGES = ("pymc", "nutpie")
HOME = Path(os.environ.get("FINETTI_SAMPLER_HOME") or Path(__file__).parents[2] / "build" / "sampler")
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
REPEATS = 3


@dataclass(frozen=True)
class Sampled:
    # The best of a few runs of 4 chains, each with 1,000 draws after nutpie's own tuning. Compiling is not counted.
    seconds: float
    compile_seconds: float
    # The posterior mean of each variable, as a number or a list.
    means: dict
    versions: str


def sample(model, **data):
    """`model` is the source of the body of `with pm.Model():`. It sees `pm`, `np`, and each of `data` as an array."""
    _install()
    request = json.dumps({"model": model, "data": data}, default=lambda array: array.tolist())
    answer = subprocess.run([PYTHON, "-I", __file__], input=request, stdout=subprocess.PIPE, text=True, check=True)
    return Sampled(**json.loads(answer.stdout.splitlines()[-1]))


def _install():
    finished = HOME / "installed"
    if not finished.exists():
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
        subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", *PACKAGES], check=True)
        finished.touch()


def _sample_here(model, data):
    import numpy as np
    import nutpie
    import pymc as pm

    with pm.Model() as built:
        exec(model, {"pm": pm, "np": np, **{name: np.array(values) for name, values in data.items()}})
    start = time.perf_counter()
    compiled = nutpie.compile_pymc_model(built)
    compile_seconds, times = time.perf_counter() - start, []
    for seed in range(1, REPEATS + 1):
        start = time.perf_counter()
        trace = nutpie.sample(compiled, draws=1000, chains=4, seed=seed, progress_bar=False)
        times.append(time.perf_counter() - start)
    means = {name: draws.mean(("chain", "draw")).values.tolist() for name, draws in trace.posterior.data_vars.items()}
    return Sampled(min(times), compile_seconds, means, f"PyMC {pm.__version__}, nutpie {nutpie.__version__}")


if __name__ == "__main__":
    print(json.dumps(vars(_sample_here(**json.load(sys.stdin)))))
