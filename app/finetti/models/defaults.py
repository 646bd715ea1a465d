"""The four models by name, and their default priors."""

from finetti.models.data import Events, Measurements, Sums, Trials, Waits
from finetti.models.prior import Part, Prior, beta

MODELS: dict[str, type[Sums]] = {"bernoulli": Trials, "poisson": Events, "exponential": Waits, "normal": Measurements}
_DEFAULT_LAWS = {
    Trials: beta(1, 1),
    Events: Part("power", (0.5,)),
    Waits: Part("power", (0,)),
    Measurements: Part("constant", ()),
}


def default_prior(model: type[Sums]) -> Prior:
    """Flat for a chance or a mean, θ^(−1/2) for a rate of events, and 1/θ for one of waits. None has any units."""
    return Prior((1.0,), (_DEFAULT_LAWS[model],), is_default=True)
