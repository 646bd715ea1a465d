"""How often credible and safe intervals hold θ."""

import inference_cases as cases
from benchmarks.measure import Row


def rows():
    for model in cases.MODELS:
        covered = cases.coverage_under_the_prior(model, 10_000)
        yield Row(
            f"95% credible intervals that hold a θ from the prior, {model}",
            f"{covered:.1%}",
            "95% ± 0.7%",
            abs(covered - 0.95) < 0.007,
        )
        safe, credible = cases.misses_under_constant_looking(model, 400, rows=100)
        measured = f"{safe:.1%} (the credible one: {credible:.0%})"
        yield Row("… safe intervals that ever miss θ, in 400 runs of 100 looks", measured, "5%", safe <= 0.05)
    missed = cases.misses_of_a_fixed_alternative(4000)
    yield Row("Normal: a safe interval built from a prior on θ, which is not used, would ever miss θ", f"{missed:.1%}")
