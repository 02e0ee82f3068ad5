"""Splits proteins into folds that keep similar ones together."""

import logging
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from topper_plugins.gathering.record import bare_id
from topper_plugins.gathering.sheet import sheet_rows
from topper_plugins.topology import InputError, Protein

log = logging.getLogger("topper")


def read_clusters(paths: Iterable[str | Path]) -> dict[str, str]:
    """Each protein's cluster, from tables with the columns `id` and `cluster`, or else the first two."""
    clusters: dict[str, str] = {}
    for path in paths:
        rows = sheet_rows(path)
        titles = [[cell.lower() for cell in row] for _, row in rows]
        header = next((n for n, row in enumerate(titles) if {"id", "cluster"} <= set(row)), -1)
        columns = [titles[header].index(name) for name in ("id", "cluster")] if header >= 0 else [0, 1]
        for line, row in rows[header + 1 :]:
            if len(row) <= max(columns) or not all(row[column] for column in columns):
                raise line.error("This row needs an id and a cluster. Add what is missing.")
            protein, cluster = bare_id(row[columns[0]]), row[columns[1]]
            if clusters.setdefault(protein, cluster) != cluster:
                raise line.error(f"{protein} is in {cluster} here but also in {clusters[protein]}. Keep one.")
    return clusters


def clusters_of(proteins: Sequence[Protein], paths: Sequence[str | Path]) -> dict[str, str]:
    """A cluster for every protein. One that is not listed shares its cluster with identical sequences."""
    listed = read_clusters(paths)
    missing = [protein.id for protein in proteins if protein.id not in listed]
    if paths and len(missing) == len(proteins):
        raise InputError(f"No id here is a protein's, such as {missing[0]}. Check the ids.", Path(paths[0]))
    if missing:
        log.warning("%s proteins have no cluster, so their homologues may fall in other folds.", len(missing))
    by_sequence = {p.sequence: listed[p.id] for p in proteins if p.sequence and p.id in listed}
    return {
        p.id: listed.get(p.id) or by_sequence.setdefault(p.sequence or p.id, f"like {p.id}") for p in proteins
    }


def assign_folds(clusters: Mapping[str, str], folds: int, seed: int) -> dict[str, int]:
    """Each protein's fold. Clusters go, largest first and otherwise at random, to the smallest fold."""
    sizes = Counter(clusters.values())
    if not 2 <= folds <= len(sizes):
        raise InputError(
            f"Cannot split {len(sizes)} clusters into {folds} folds. Give --folds 2 to that many."
        )
    names = sorted(sizes)
    random.Random(seed).shuffle(names)
    filled, fold_of = [0] * folds, {}
    for name in sorted(names, key=lambda name: -sizes[name]):
        fold_of[name] = fold = filled.index(min(filled))
        filled[fold] += sizes[name]
    return {protein: fold_of[cluster] for protein, cluster in clusters.items()}
