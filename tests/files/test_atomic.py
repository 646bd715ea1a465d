import errno
import os
import sys

import pytest

from finetti.core.errors import BadInput
from finetti.files.atomic import replacing

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and links")


def write(path, content=b"new"):
    with replacing(path) as file:
        file.write(content)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "figure.png"
    path.write_bytes(b"old")
    return path


def untouched(old):
    return old.read_bytes() == b"old" and list(old.parent.iterdir()) == [old]


def test_the_old_file_stays_until_the_new_one_is_whole(old):
    with replacing(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


def test_an_error_in_the_block_passes_through_and_leaves_nothing(old):
    with pytest.raises(TypeError):
        write(old, "not bytes")
    assert untouched(old)


def test_a_full_disk_is_named_and_leaves_nothing(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BadInput, match=r"figure\.png: the disk is full"):
        write(old)
    assert untouched(old)


def test_a_missing_folder_and_a_folder_as_target_are_named(tmp_path):
    with pytest.raises(BadInput, match="its folder does not exist"):
        write(tmp_path / "absent" / "figure.png")
    with pytest.raises(BadInput, match="it is a folder"):
        write(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    # Permissions do not bind the administrator, who may be running this.
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(BadInput, match="read-only"):
        write(old)
    assert untouched(old)


@posix_only
def test_permissions_and_links_survive(old):
    old.chmod(0o640)
    link = old.with_name("link.png")
    link.symlink_to(old)
    write(link)
    assert link.is_symlink()
    assert old.read_bytes() == b"new"
    assert old.stat().st_mode & 0o777 == 0o640
