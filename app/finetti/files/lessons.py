"""The built-in lessons, which are ordinary scene files, by their titles in the menu."""

from pathlib import Path

from finetti.core.resources import resource

LESSONS: dict[str, Path] = {
    title: resource(f"lessons/{name}.finetti")
    for title, name in (
        ("Course: learning and exchangeability", "course"),
        ("From the urn to the eight schools", "pooling"),
        ("Going further: speed, evidence and finite sequences", "further"),
        ("Decisions", "decisions"),
        ("Problems: covariance and the two-ball urn", "problems-covariance"),
        ("Problems: rates of convergence", "problems-rates"),
        ("Problems: Pólya’s urn", "problems-polya"),
    )
}
