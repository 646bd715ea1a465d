from pathlib import Path


def resource(name: str) -> Path:
    """A bundled file: inside the package in a wheel or the executable, beside `app/` in a checkout."""
    package = Path(__file__).parents[1]
    packaged = package / "resources"
    return (packaged if packaged.is_dir() else package.parents[1] / "resources") / name
