"""Says what is missing before Qt is loaded, because Qt aborts the process when it cannot reach a display."""

import ctypes
import os
import sys
from collections.abc import Mapping

from finetti.core.errors import BadInput
from finetti.gui.platform.system_libraries import FOR_DRAWING, FOR_WAYLAND, FOR_X11, install_advice, missing_packages


def require_drawing() -> None:
    """Raise `BadInput` unless Qt can draw into a file."""
    _require(FOR_DRAWING)


def require_display() -> None:
    """Raise `BadInput` unless Qt can open a window."""
    if sys.platform != "linux":
        return
    platforms = set((os.environ.get("QT_QPA_PLATFORM") or "wayland;xcb").split(";"))
    if not platforms <= {"wayland", "xcb"}:
        _require(FOR_DRAWING)
        return
    on_wayland = "wayland" in platforms and os.environ.get("WAYLAND_DISPLAY")
    on_x11 = "xcb" in platforms and os.environ.get("DISPLAY")
    if on_wayland and not missing_packages(FOR_DRAWING | FOR_WAYLAND) and _wayland_answers():
        return
    if on_x11:
        _require(FOR_DRAWING | FOR_X11)
        if _x11_answers():
            return
    elif on_wayland:
        _require(FOR_DRAWING | FOR_WAYLAND)
    named = on_x11 or on_wayland
    problem = f"The display {named} does not answer" if named else "There is no display"
    raise BadInput(
        f"{problem}, so the window cannot open. Start Finetti from a desktop session, "
        "or use `finetti export`, which needs no display."
    )


def _require(libraries: Mapping[str, str]) -> None:
    if packages := missing_packages(libraries):
        raise BadInput(install_advice(packages))


def _x11_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: an X server resets when its last client leaves, and would then turn Qt away.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def _wayland_answers() -> bool:
    wayland = ctypes.CDLL("libwayland-client.so.0")
    wayland.wl_display_connect.restype = ctypes.c_void_p
    return bool(wayland.wl_display_connect(None))
