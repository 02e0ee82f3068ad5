"""What the `dstheory` and `topper` commands share: clean endings, whole files, tables and progress."""

import contextlib
import csv
import io
import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import click

T = TypeVar("T")

_FORMULA = re.compile(r"\s*[-=+@](?![\d.]+(?:e[-+]?\d+)?\Z)", re.IGNORECASE)


def run(command: "click.Command", argv: Sequence[str] | None) -> int:
    """Run a command and return its exit code; a fault that the user can mend ends without a traceback."""
    import click

    try:
        return int(command.main(argv, prog_name=command.name, standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return 2
    except click.Abort:
        problem, code = "Interrupted.", 130
    except OSError as error:
        problem, code = f"{error.filename or 'output'}: {error.strerror or error}.", 2
    except MemoryError:
        problem, code = "Out of memory. Split the input into smaller runs.", 2
    except ValueError as error:
        problem, code = str(error), 2
    click.echo("\n".join(map(visible, problem.split("\n"))), err=True)
    return code


def emit(text: str, path: str | Path | None = None) -> None:
    """Write a result to `path`, which keeps its earlier content unless all goes well, or to stdout."""
    if path is None or str(path) == "-":
        _print(text)
    elif Path(path).exists() and not Path(path).is_file():  # a device or pipe cannot be replaced
        Path(path).write_text(text, encoding="utf-8")
    else:
        try:
            _replace(Path(path).resolve(), text)
        except OSError as error:
            raise OSError(error.errno, f"{error.strerror}. Nothing was written", str(path)) from None


def _print(text: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        print(text, end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python flushes again at exit
        if not isinstance(error, BrokenPipeError):
            raise


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            file.write(text)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def visible(text: str) -> str:
    r"""Text with its control characters spelt out, so that it cannot steer a terminal or break a file.

    >>> print(visible("β\x1b[2J\n"))
    β\x1b[2J\n
    """
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def spreadsheet(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """Rows as CSV or TSV. An apostrophe keeps a spreadsheet from taking a cell for a formula.

    >>> print(spreadsheet([["=1+1", "-0.5", None, "a,b"]]), end="")
    '=1+1,-0.5,,"a,b"
    """
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return visible(f"'{cell}" if _FORMULA.match(cell) else cell)


def table(rows: Iterable[Sequence[object]], headers: Sequence[str], align: str = "") -> str:
    """Rows in aligned columns, numbers as they are written. `align` has an `l` or `r` for each column."""
    cells = [[visible(str(cell)) for cell in row] for row in rows]  # tabulate takes seconds over a proteome
    widths = [
        max(len(head) + 2, max(map(len, rest), default=0))
        for head, *rest in zip(headers, *cells, strict=True)
    ]
    sides = [{"l": "<", "r": ">"}[side] for side in align or "l" * len(headers)]
    layout = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    lines = [headers, ["-" * width for width in widths], *cells]
    return "".join([f"{layout.format(*line).rstrip()}\n" for line in lines])


def progress(items: Iterable[T], unit: str, total: int | None = None) -> Iterable[T]:
    """`items`, with a bar on a terminal's stderr once they have taken a second."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, unit=f" {unit}", total=total, delay=1, leave=False)
