"""The message for an optional library that is not installed."""

from importlib.util import find_spec


def require(module: str, library: str, extra: str) -> None:
    """Raise an `ImportError` that says how to install `library`, unless its `module` is there."""
    if find_spec(module) is None:
        raise ModuleNotFoundError(
            f"This part of dstheory needs {library}. Install it with `pip install {library}`, "
            f'or with `pip install ".[{extra}]"` in a clone of dstheory.',
            name=module,
        )
