"""Picks a writer by the name of its format."""

from collections.abc import Mapping
from typing import TypeVar

from topper_plugins.topology import InputError

Writer = TypeVar("Writer")


def writer_for(to: str, writers: Mapping[str, Writer]) -> Writer:
    if to not in writers:
        raise InputError(f"There is no output format named {to}. Choose from {', '.join(writers)}.")
    return writers[to]
