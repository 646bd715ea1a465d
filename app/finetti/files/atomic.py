"""Writes a file whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from finetti.core.errors import BadInput

CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "your share of the disk is full",
    errno.EROFS: "the disk is read-only",
    errno.EACCES: "the file or its folder is read-only, or another program holds it",
    errno.EPERM: "the file or its folder is read-only",
    errno.ENOENT: "its folder does not exist",
    errno.ENOTDIR: "its folder does not exist",
    errno.ENAMETOOLONG: "the name is too long",
}


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file beside `path`, which takes its place once the block ends well and is removed otherwise."""
    # A link keeps pointing at the file that it named.
    target = Path(os.path.realpath(path))
    draft = target.parent / f".finetti-{secrets.token_hex(6)}.part"
    try:
        _check_replaceable(target)
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        # There may be no older file, and some disks keep no permissions.
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        cause = CAUSES.get(error.errno or 0) or (error.strerror or str(error)).lower()
        raise BadInput(f"Cannot write {path}: {cause}. Choose another name or folder.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _check_replaceable(target: Path) -> None:
    """A rename would go through where a plain write is refused, or would displace a device."""
    if not target.exists():
        return
    if not target.is_file():
        raise OSError("it is a folder" if target.is_dir() else "it is not an ordinary file")
    if not os.access(target, os.W_OK):
        raise OSError("the file is read-only")
