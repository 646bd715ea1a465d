import sys

import pytest

from finetti.core.errors import BadInput
from finetti.gui.platform import system_check, system_libraries

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux leaves these to the system")


@pytest.fixture(autouse=True)
def no_desktop(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


def test_no_display_is_said_in_words():
    with pytest.raises(BadInput, match=r"There is no display.*finetti export"):
        system_check.require_display()


def test_a_display_that_cannot_be_reached_is_named(monkeypatch):
    monkeypatch.setenv("DISPLAY", "not a display")
    with pytest.raises(BadInput, match="The display not a display does not answer"):
        system_check.require_display()


def test_a_missing_library_gets_the_line_that_installs_it(monkeypatch):
    monkeypatch.setenv("DISPLAY", "not a display")
    monkeypatch.setitem(system_libraries.FOR_X11, "libabsent.so.0", "libabsent0")
    with pytest.raises(BadInput, match="sudo apt-get install -y libabsent0\n"):
        system_check.require_display()


def test_drawing_off_screen_needs_no_display_and_no_x11(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setitem(system_libraries.FOR_X11, "libabsent.so.0", "libabsent0")
    monkeypatch.setitem(system_libraries.FOR_DRAWING, "libgone.so.0", "libgone0")
    with pytest.raises(BadInput, match="install -y libgone0\n"):
        system_check.require_display()
