"""Gives an id to records that came with none, or with a placeholder."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from topper_plugins.gathering.files import InputFile, open_source
from topper_plugins.gathering.record import Record, bare_id
from topper_plugins.gathering.sequences import read_fasta
from topper_plugins.topology import InputError
from topper_plugins.topology.predictors import split_off_predictor

_PLACEHOLDERS = {"", "query", "query_sequence", "noname", "unnamed", "sequence", "seq"}
_FASTA_ENDINGS = {".fa", ".faa", ".fas", ".fasta"}


def is_placeholder(protein: str) -> bool:
    return protein.lower() in _PLACEHOLDERS


def id_from_path(file: InputFile) -> str:
    """The file's stem less the predictor's name or, if that leaves nothing, the same of its folder."""
    names = (split_off_predictor(name)[1] for name in (bare_id(file.stem), file.path.absolute().parent.name))
    return "_".join(next(filter(None, names), "query").split())


class Namer:
    """Names records after the one-record FASTA file nearest to them, or else after their own file."""

    def __init__(self, fastas: Iterable[list[Record]], fallback: list[Record]) -> None:
        """`fastas` are the FASTA files among the inputs, and `fallback` the records of `--sequences`."""
        self._fallback = fallback if len(fallback) == 1 else []
        self._by_folder: dict[Path, dict[str, Record]] = defaultdict(dict)
        self._searched: set[Path] = set()
        for records in fastas:
            self._add(records)

    def name(self, file: InputFile, records: list[Record]) -> None:
        """Settle the id, and if possible the sequence, of one file's records."""
        is_numbered = records[0].id.isdecimal() and all(record.id == records[0].id for record in records)
        nameless = records if is_numbered else [record for record in records if is_placeholder(record.id)]
        if not nameless:
            return
        stem = id_from_path(file)
        fasta = next(self._nearest(file, stem), None)
        numbers: dict[str | None, int] = {}
        for record in nameless:
            if fasta and _belongs(record, fasta):
                record.id = fasta.id
                record.adopt(fasta.sequence or "")
            elif fasta and not record.sequence and not is_numbered and file.folder:
                record.id = fasta.id  # their lengths differ, which stops the run once they meet
            elif not is_numbered:
                number = numbers.setdefault(record.sequence, len(numbers) + 1)
                record.id, record.id_is_guessed = stem if number == 1 else f"{stem}-{number}", True

    def _add(self, records: list[Record]) -> None:
        if len(records) == 1:
            fasta, file = records[0], InputFile(records[0].path)
            if is_placeholder(fasta.id):
                has_name = not is_placeholder(file.stem)
                fasta.id = id_from_path(file) if has_name else fasta.path.absolute().parent.name
            self._by_folder[fasta.path.absolute().parent][file.stem] = fasta

    def _nearest(self, file: InputFile, stem: str) -> Iterator[Record]:
        folders = file.path.absolute().parents
        if not file.folder:  # TOPCONS2 keeps seq.fa one folder up
            self._search(folders[:2])
        for folder in folders:
            fastas = self._by_folder.get(folder, {})
            if stem in fastas or len(fastas) == 1:
                yield fastas.get(stem) or next(iter(fastas.values()))
            elif fastas:
                return
        yield from self._fallback

    def _search(self, folders: Iterable[Path]) -> None:
        for folder in set(folders) - self._searched - self._by_folder.keys():
            self._searched.add(folder)
            for path in sorted(folder.glob("*.fa*")):
                if path.suffix in _FASTA_ENDINGS and path.is_file() and path.stat().st_size < 2**17:
                    with contextlib.suppress(InputError):  # it was not asked for, so it cannot stop the run
                        self._add(read_fasta(open_source(path)))


def _belongs(record: Record, fasta: Record) -> bool:
    residues = (fasta.sequence or "").rstrip("*")
    if record.sequence:
        return record.sequence.rstrip("*") == residues
    lengths = (len(residues), len(fasta.sequence or ""))
    return not record.topology or record.open_ended or record.topology.length in lengths
