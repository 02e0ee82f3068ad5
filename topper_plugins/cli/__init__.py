"""The `topper` command."""

from collections.abc import Sequence

from dstheory.console import run
from topper_plugins.cli.commands import topper


def main(argv: Sequence[str] | None = None) -> int:
    """Run `topper` with these arguments and return its exit code."""
    return run(topper, argv)
