"""`python -m topper_plugins` is the `topper` command."""

from topper_plugins.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
