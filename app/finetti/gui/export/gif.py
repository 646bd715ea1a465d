"""An animation as a GIF, written frame by frame so that memory does not grow with its length."""

from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from finetti.gui.export.picture import Picture
from finetti.gui.views.view import View

# 0xRRGGBB, by row and column.
Pixels = NDArray[np.uint32]
# GIF counts in hundredths of a second, so 25 frames a second is true time.
_FRAME_MS = 40
_LAST_FRAME_MS = 2000
_LONGEST_SECONDS = 16
_UNCHANGED = 255
_EXACT_COLOURS = 48


def timeline(view: View[Any], steps: int) -> list[tuple[float, int]]:
    """Each frame's position on the transport, and its milliseconds."""
    frames = round(min(steps / view.pace, _LONGEST_SECONDS) * 1000 / _FRAME_MS)
    positions = np.linspace(0, steps, max(frames, 1) + 1)
    if not view.glides:
        positions = np.floor(positions + 1e-9)
    positions, repeats = np.unique(positions, return_counts=True)
    return list(zip(positions.tolist(), [*(repeats[:-1] * _FRAME_MS).tolist(), _LAST_FRAME_MS], strict=True))


def write_gif(picture: Picture, frames: Sequence[tuple[float, int]], file: BinaryIO) -> Iterator[float]:
    def pixels_at(position: float) -> Pixels:
        picture.move_to(position)
        image = picture.image(keep_still=True)
        return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()) & np.uint32(0xFFFFFF)

    palette = _Palette(np.array([pixels_at(frames[round(share * (len(frames) - 1))][0]) for share in (0, 0.1, 0.4, 1)]))
    screen = Image.new("P", picture.size)
    screen.putpalette(palette.colours.tobytes())
    file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0})[0])
    before = None
    for count, (position, milliseconds) in enumerate(frames, 1):
        pixels = pixels_at(position)
        changed = np.ones(pixels.shape, bool) if before is None else pixels != before
        box = _bounds(changed)
        indices = np.full(changed[box].shape, _UNCHANGED, np.uint8)
        indices[changed[box]] = palette.nearest(pixels[box][changed[box]])
        patch, corner = Image.fromarray(indices), (box[1].start, box[0].start)
        file.writelines(
            GifImagePlugin.getdata(patch, corner, duration=milliseconds, transparency=_UNCHANGED, disposal=1)
        )
        before = pixels
        yield count / len(frames)
    file.write(b";")


def _bounds(changed: NDArray[np.bool_]) -> tuple[slice, slice]:
    """The smallest box round the changes. A frame with none still needs one pixel, to carry its time."""
    rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
    if rows.size == 0:
        return slice(0, 1), slice(0, 1)
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def _channels(pixels: Pixels) -> NDArray[np.uint8]:
    return np.stack([pixels >> 16, pixels >> 8, pixels], axis=-1).astype(np.uint8)


class _Palette:
    """One set of colours for all frames, so that nothing flickers. Paper, ink and fills keep their exact colour."""

    def __init__(self, samples: Pixels) -> None:
        seen, counts = np.unique(samples, return_counts=True)
        commonest = _channels(seen[np.argsort(-counts)[:_EXACT_COLOURS]])
        blends = Image.fromarray(_channels(seen)[None]).quantize(_UNCHANGED - _EXACT_COLOURS)
        chosen = np.concatenate([commonest, np.array(blends.getpalette(), np.uint8).reshape(-1, 3)])
        self.colours = np.resize(chosen[:_UNCHANGED], (256, 3))
        # Pillow's own look-up is coarse, and would turn white paper grey.
        self._known = np.full(1 << 24, _UNCHANGED, np.uint8)

    def nearest(self, pixels: Pixels) -> NDArray[np.uint8]:
        new = np.unique(pixels[self._known[pixels] == _UNCHANGED])
        wanted, offered = _channels(new).astype(np.int32), self.colours[:_UNCHANGED].astype(np.int32)
        self._known[new] = ((offered**2).sum(axis=1) - 2 * wanted @ offered.T).argmin(axis=1)
        return self._known[pixels]
