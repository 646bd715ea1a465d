"""What only the executable promises. It is checked on Linux, where those promises are made."""

import os
import shlex
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Linux only")
DIST = Path(__file__).parents[1] / "dist"
C_LIBRARY = ("ld-linux", "libc.so", "libdl.so", "libm.so", "libpthread.so", "libresolv.so", "librt.so", "libutil.so")


def test_it_is_small_enough(command):
    assert sum(path.lstat().st_size for path in command.parent.rglob("*") if not path.is_dir()) <= 225e6
    (download,) = DIST.glob("*.tar.xz")
    assert download.stat().st_size <= 60e6


def test_it_needs_only_the_c_library_from_the_system(command):
    libraries = list(command.parent.rglob("*.so*"))
    headers = subprocess.run(["objdump", "-p", command, *libraries], capture_output=True, text=True, check=True).stdout
    needed = {line.split()[1] for line in headers.splitlines() if line.strip().startswith("NEEDED")}
    assert "libQt6Gui.so.6" in needed
    bundled = {library.name for library in libraries if library.exists()}
    assert {name for name in needed - bundled if not name.startswith(C_LIBRARY)} == set()


def test_it_carries_the_licences_and_no_gpl_only_code(command):
    licences = {path.stem.lower() for path in (command.parent / "licences").iterdir()}
    assert licences >= {"python", "qt", "icu", "inter", "numpy", "scipy", "pyqtgraph", "pillow", "ziamath"}
    names = " ".join(path.name.lower() for path in command.parent.rglob("*"))
    assert "virtualkeyboard" not in names
    assert "readline" not in names


def test_it_joins_and_leaves_the_desktop(command, tmp_path):
    def install(*arguments):
        environment = {"HOME": str(tmp_path / "a home"), "PATH": os.environ["PATH"]}
        subprocess.run([command.with_name("install.sh"), *arguments], env=environment, check=True)

    install()
    data = tmp_path / "a home/.local/share"
    entry = ConfigParser(interpolation=None)
    entry.read(data / "applications/finetti.desktop")
    program, placeholder = shlex.split(entry["Desktop Entry"]["Exec"])
    assert (Path(program).resolve(), placeholder) == (command, "%f")
    assert entry["Desktop Entry"]["MimeType"].rstrip(";") in (data / "mime/packages/finetti.xml").read_text()
    assert subprocess.check_output([program, "--version"], text=True).startswith("Finetti")
    install("--remove")
    assert not list(tmp_path.rglob("finetti*"))
