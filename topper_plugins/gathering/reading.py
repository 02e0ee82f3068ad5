"""Reads all the inputs of a run into records."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from attrs import Factory, define

from dstheory.console import progress
from topper_plugins.adapters import Adapter, Source, load_adapters
from topper_plugins.gathering.claims import adapter_named, claimants, read_claimed, sole_predictor
from topper_plugins.gathering.files import InputFile, find_files, open_source
from topper_plugins.gathering.naming import Namer
from topper_plugins.gathering.record import Record
from topper_plugins.gathering.result_folders import name_result_folders
from topper_plugins.gathering.sequences import is_fasta, read_fasta
from topper_plugins.topology import InputError, NotPredictionsError
from topper_plugins.topology.predictors import KNOWN, canonical, split_off_predictor

log = logging.getLogger("topper")

Inputs = str | Path | Iterable[str | Path]
"""Files, folders or `NAME=PATH`: one, or several."""

_LISTED = 10
_ERROR_TEXT = re.compile(r"^.*\b(?:error|not found|cannot|can't|denied|fault|exception)\b.*", re.I | re.M)


class ReadOptions(TypedDict, total=False):
    """The keyword arguments of every call that reads predictions.

    Attributes:
        sequences: A FASTA file of the proteins' sequences.
        format: The name of the adapter that reads every input, in place of recognising each.
        plugins: Python files with more adapters.
        skip_bad: List bad files and proteins and carry on, in place of stopping at the first.
        exclude: Files not to read, though they are among the inputs.
    """

    sequences: str | Path | None
    format: str | None
    plugins: Iterable[str | Path]
    skip_bad: bool
    exclude: Iterable[str | Path]


@define
class Reading:
    """What the inputs hold, and notes on whatever was left out."""

    adapters: Sequence[Adapter]
    skip_bad: bool = False
    records: list[Record] = Factory(list)
    sequences: list[Record] = Factory(list)
    notes: list[str] = Factory(list)

    def note(self, what: str, items: Sequence[str]) -> None:
        """Record a list in full, and warn with the start of it."""
        if items:
            self.notes.append(f"{what}: {', '.join(items)}")
            more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
            log.warning("%s: %s%s", what, ", ".join(items[:_LISTED]), more)

    def reject(self, error: InputError) -> None:
        if not self.skip_bad:
            raise error
        self.note("Skipped", [str(error)])


def as_list(inputs: Inputs) -> list[str | Path]:
    return [inputs] if isinstance(inputs, str | Path) else list(inputs)


def read(inputs: Inputs, **options: Unpack[ReadOptions]) -> list[Record]:
    """Every prediction in the inputs as it was understood, whether or not it would vote."""
    return read_inputs(inputs, **options).records


def read_inputs(
    inputs: Inputs,
    *,
    sequences: str | Path | None = None,
    format: str | None = None,  # noqa: A002
    plugins: Iterable[str | Path] = (),
    skip_bad: bool = False,
    exclude: Iterable[str | Path] = (),
) -> Reading:
    """Read each file once, and settle each record's predictor and id."""
    plugins = as_list(plugins)
    reading = Reading(load_adapters(plugins), skip_bad)
    forced = adapter_named(format, reading.adapters) if format else None
    given = read_fasta(open_source(Path(sequences))) if sequences else []
    found = _read_files(_files(inputs, exclude), reading, forced, plugins)
    fastas = [given] + [records for _, records in found if not records[0].predictor]
    predictions = [(file, records) for file, records in found if records[0].predictor]

    namer = Namer(fastas, given)
    reading.sequences = [record for records in fastas for record in records]
    for file, records in predictions:
        namer.name(file, records)
        reading.records += records
    name_result_folders(reading.sequences + reading.records)
    sequence_of = {record.id: record.sequence for record in reading.sequences}
    for record in reading.records:
        sequence = sequence_of.get(record.id)
        if sequence and (record.sequence or sequence).rstrip("*") == sequence.rstrip("*"):
            record.adopt(sequence)
    if not reading.records:
        names = ", ".join(map(str, as_list(inputs)))
        raise InputError(f"Found no prediction in {names}. `topper adapters` lists the formats.")
    return reading


def _read_files(
    files: list[InputFile], reading: Reading, forced: Adapter | None, plugins: Iterable[str | Path]
) -> list[tuple[InputFile, list[Record]]]:
    found, skipped = [], defaultdict(list)
    for file in progress(files, "files"):
        try:
            found.append((file, _read_file(file, reading.adapters, forced)))
        except InputError as error:
            if file.folder and isinstance(error, NotPredictionsError):
                skipped[error.problem.partition(". ")[0].rstrip(".")].append(str(file.path))
            else:
                reading.reject(error)
    if skipped:
        _refuse_broken_plugins(reading, plugins)
    for reason, paths in skipped.items():
        reading.note(f"{reason}. Skipped", paths)
    return found


def _refuse_broken_plugins(reading: Reading, plugins: Iterable[str | Path]) -> None:
    loaded = {Path(adapter.origin).resolve() for adapter in reading.adapters}
    for path in map(Path, plugins):
        if path.resolve() not in loaded:
            problem = "This plug-in is broken, and some files that may be its own were not read."
            reading.reject(InputError(f"{problem} Mend it, or leave it out.", path))


def _files(inputs: Inputs, exclude: Iterable[str | Path]) -> list[InputFile]:
    """In an order that does not depend on that of the inputs."""
    files = [file for given in as_list(inputs) for file in find_files(given)]
    if excluded := {Path(path).resolve() for path in exclude}:
        files = [file for file in files if file.path.resolve() not in excluded]
    named = {str(file.path) for file in files if file.given_name}  # also found in a folder, it votes once
    kept = {(str(file.path), file.given_name or ""): file for file in sorted(files, key=_in_folder)[::-1]}
    return [kept[path, name] for path, name in sorted(kept) if name or path not in named]


def _in_folder(file: InputFile) -> bool:
    return file.folder is not None


def _read_file(file: InputFile, adapters: Sequence[Adapter], forced: Adapter | None) -> list[Record]:
    """A file's predictions, or its sequences, which have no predictor."""
    source, predictor = open_source(file.path), file.named_predictor
    if source.text.isspace() or not source.text:
        return _read_empty(file, source)
    if predictor == "homology" and file.path.name == "query.top":  # it can look like any other .top file
        return read_claimed(source, [adapter_named("topcons2-homology", adapters)], predictor)
    rivals = claimants(source, adapters)
    if not rivals and is_fasta(source):
        return read_fasta(source)
    if not rivals and not (forced and not file.folder):
        raise _unclaimed(file, source)
    rivals = [forced] if forced else rivals
    records, predictor = read_claimed(source, rivals, predictor), predictor or sole_predictor(rivals)
    for record in records:
        record.predictor = file.given_name or canonical(record.predictor or predictor or file.stem)
    return records


def _is_named_for_a_predictor(file: InputFile) -> bool:
    return split_off_predictor(file.path.name)[0] in KNOWN


def _read_empty(file: InputFile, source: Source) -> list[Record]:
    if file.path.name == "query.top" and file.named_predictor:  # how TOPCONS2 shows that a member failed
        return [Record("", file.named_predictor, None, None, file.path, None, "octopus-top")]
    kind = InputError if _is_named_for_a_predictor(file) else NotPredictionsError
    raise kind("The file is empty. Run the predictor again, or remove the file.", file.path, 1)


def _unclaimed(file: InputFile, source: Source) -> InputError:
    start = source.text[:2000]
    if "\0" in start:
        problem = "The file is not UTF-8 text. Unpack it if it is an archive, or save it as UTF-8."
        return NotPredictionsError(problem, file.path)
    if (complaint := _ERROR_TEXT.search(start)) and (_is_named_for_a_predictor(file) or not file.folder):
        problem = f"This is an error message, not a prediction: {complaint[0].strip()[:200]!r}."
        return source.part(complaint.start()).error(f"{problem} Run the predictor again.")
    problem = "No adapter claims the file. `topper adapters` lists the formats, and --plugin adds one."
    return NotPredictionsError(problem, file.path, 1)
