"""Brings a column of observations in from a file or from text, and into and out of scene files."""

from finetti.files.data.command import attach, read_again
from finetti.files.data.options import IMPORT_OPTIONS
from finetti.files.data.packing import pack, unpack

__all__ = ["IMPORT_OPTIONS", "attach", "pack", "read_again", "unpack"]
