"""Numbered frames, named as LaTeX's \\animategraphics and \\multiinclude look for them. Needs no Qt."""

from collections.abc import Iterable
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.core.wording import counted
from finetti.files.atomic import InputFile, check_writable
from finetti.gui.export.formats import Options

MAX_FRAMES = 500
_FRAMES_A_SECOND = 4


def frame_path(path: Path, number: int) -> Path:
    return path.with_name(f"{path.stem}-{number}{path.suffix}")


def frame_steps(options: Options, steps: int) -> list[int]:
    """The last step always has a frame."""
    first, last = options.stretch(steps)
    before_last = range(first, last, options.every)
    if len(before_last) >= MAX_FRAMES:
        enough = -(-(last - first) // (MAX_FRAMES - 1))
        raise BadInput(
            f"That makes {len(before_last) + 1:,} frames, and the most is {MAX_FRAMES}. "
            f"Take fewer steps, or a frame every {enough:,} steps."
        )
    return [*before_last, last]


def older_frames(path: Path, sources: Iterable[InputFile] = ()) -> tuple[Path, ...]:
    """All of them must go, or LaTeX would show the end of a longer set after the new one."""
    sources = tuple(sources)
    check_writable(frame_path(path, 0), sources)
    named = (frame_path(path, number) for number in range(MAX_FRAMES))
    older = tuple(frame for frame in named if frame.exists() or frame.is_symlink())
    for frame in older:
        check_writable(frame, sources)
    return older


def named_frames(frames: tuple[Path, ...]) -> str:
    if len(frames) == 1:
        return frames[0].name
    return f"{counted(len(frames), 'file')}, {frames[0].name} to {frames[-1].name}"


def check_replaceable(path: Path, allowed: Iterable[Path]) -> None:
    allowed = set(allowed)
    if others := tuple(frame for frame in older_frames(path) if frame not in allowed):
        raise BadInput(
            f"Cannot write the frames: {path.parent} already has {named_frames(others)}. "
            "Choose another name, or ask to replace them (--replace)."
        )


def latex_line(path: Path, count: int) -> str:
    return rf"\animategraphics[controls,width=0.8\linewidth]{{{_FRAMES_A_SECOND}}}{{{path.stem}-}}{{0}}{{{count - 1}}}"
