"""Which settings carry over from view to view, and which belong to one view alone."""

from collections.abc import Mapping

# Choices by scope, then by name. A scope is a view's name, or SHARED.
ScopedChoices = Mapping[str, Mapping[str, object]]
SHARED = "shared"

# A name that is not listed here belongs to each view separately.
_SHARED_NAMES = {
    *("f", "g", "prior", "nature", "mix", "paths", "horizon", "seed", "threshold", "w", "w_scale", "follow"),
    *("words", "f_name", "g_name", "subject", "draw_name", "unit", "outcome_1", "outcome_0", "question", "details"),
    *("red", "black", "add", "urns"),
    *("data", "laws", "rounding", "false_alarms", "shuffles"),
    *("source", "first_observation", "model", "theta_prior", "level", "null"),
    *("truth", "truth_shown", "sigma", "observations"),
}
# Views that give a shared name another default or another meaning.
_KEPT_APART = {
    "convergence": {"horizon"},
    "guess": {"seed"},
    "pairs": {"nature"},
    "sprt": {"paths"},
    "job-search": {"nature"},
    "wrong-model": {"horizon", "mix"},
}


def scope_of(view: str, name: str) -> str:
    return SHARED if name in _SHARED_NAMES and name not in _KEPT_APART.get(view, ()) else view


def scoped(view: str, chosen: Mapping[str, object]) -> ScopedChoices:
    """Files the choices made in one view under their scopes."""
    return merged(*({scope_of(view, name): {name: value}} for name, value in chosen.items()))


def merged(*layers: ScopedChoices) -> ScopedChoices:
    """Later layers win."""
    result: dict[str, dict[str, object]] = {}
    for layer in layers:
        for scope, chosen in layer.items():
            for name, value in chosen.items():
                result.setdefault(scope, {})[name] = value
    return result


def without(choices: ScopedChoices, unwanted: ScopedChoices) -> ScopedChoices:
    kept = (
        {scope: {name: value for name, value in chosen.items() if name not in unwanted.get(scope, ())}}
        for scope, chosen in choices.items()
    )
    return merged(*kept)


def seen_from(view: str, choices: ScopedChoices) -> dict[str, object]:
    """The choices that apply in a view."""
    shared = {name: value for name, value in choices.get(SHARED, {}).items() if scope_of(view, name) == SHARED}
    return {name: value for name, value in {**shared, **choices.get(view, {})}.items() if value is not None}


def differences(before: ScopedChoices, after: ScopedChoices) -> ScopedChoices:
    """What turns one into the other when merged over it. None stands for a choice withdrawn."""
    return merged(
        *(
            {scope: {name: value}}
            for scope, chosen in merged(before, after).items()
            for name in chosen
            if (value := after.get(scope, {}).get(name)) != before.get(scope, {}).get(name)
        )
    )
