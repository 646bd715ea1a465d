"""Gathers the licence of everything in the executable, from the packages that it came from."""

import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

from bundle.contents import Entry

NOTICE_NAMES = ("LICEN", "COPYING", "NOTICE")
# Debian's copyright files refer to these texts, and do not repeat them.
COMMON_LICENCES = Path("/usr/share/common-licenses")


def gather(entries: Iterable[Entry], folder: Path) -> list[Path]:
    sources = {Path(source).resolve() for _, source, kind in entries if source and kind != "SYMLINK"}
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in (*_python(), *_wheels(sources), *_debian(sources)):
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return sorted(folder.iterdir())


def _python() -> Iterator[tuple[str, str]]:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    yield "Python", _joined([Path(folder, "LICENSE.txt")])


def _wheels(sources: set[Path]) -> Iterator[tuple[str, str]]:
    """Qt's wheels hold no licence: resources/licences has it."""
    for wheel in distributions():
        files = wheel.files or []
        notices = [
            Path(file.locate())
            for file in files
            if file.parts[0].endswith(".dist-info") and ("licenses" in file.parts or file.name.startswith(NOTICE_NAMES))
        ]
        if notices and any(Path(file.locate()).resolve() in sources for file in files):
            yield wheel.name, f"{wheel.name} {wheel.version}\n\n{_joined(notices)}"


def _debian(sources: set[Path]) -> Iterator[tuple[str, str]]:
    if sys.platform != "linux" or not shutil.which("dpkg-query"):
        return
    # dpkg may know a library under /lib or /usr/lib.
    patterns = [f"*/{path.parent.name}/{path.name}" for path in sources if path.parent.name.endswith("-linux-gnu")]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    cited = set()
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        text = _joined([Path("/usr/share/doc", package, "copyright")])
        cited |= {licence for licence in COMMON_LICENCES.iterdir() if str(licence) in text}
        yield package, text
    for licence in sorted(cited):
        yield licence.name, _joined([licence])


def _joined(paths: Iterable[Path]) -> str:
    return "\n\n".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)
