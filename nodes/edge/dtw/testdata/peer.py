"""Time dtaidistance on the searches of BenchmarkNearest, by each of its routes, in CPU time on one core.

Usage: python peer.py FOLDER, where FOLDER holds the UCR archive's TSV files.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from dtaidistance import dtw, dtw_cc  # type: ignore[import-untyped]
from dtaidistance.subsequence.dtw import subsequence_search  # type: ignore[import-untyped]
from numpy.typing import NDArray

Series = NDArray[np.float64]


def matrix(train: Series, test: Series, pruning: bool = False) -> list[int]:
    """Compute every distance in one call to C."""
    block = ((0, len(test)), (len(test), len(test) + len(train)))
    distances = dtw.distance_matrix_fast(
        np.vstack([test, train]), block=block, compact=True, parallel=False, use_pruning=pruning
    )
    return list(np.reshape(distances, (len(test), len(train))).argmin(axis=1))


def pruned_matrix(train: Series, test: Series) -> list[int]:
    """Prune each distance by its Euclidean upper bound."""
    return matrix(train, test, pruning=True)


def search(train: Series, test: Series) -> list[int]:
    """Use the library's own nearest-neighbour search."""
    return [subsequence_search(query, train, use_c=True).best_match().idx for query in test]


def abandoning(train: Series, test: Series) -> list[int]:
    """Call C directly, with the Euclidean nearest first, and abandon at the best distance so far."""
    found = []
    rows = list(train)
    for query in test:
        best, nearest = np.inf, -1
        for i in np.argsort(((train - query) ** 2).sum(axis=1)).tolist():
            distance = dtw_cc.distance(query, rows[i], max_dist=best)
            if distance < best:
                best, nearest = distance, i
        found.append(nearest)
    return found


def main(folder: Path) -> None:
    routes: list[Callable[[Series, Series], list[int]]] = [matrix, pruned_matrix, search, abandoning]
    for name in ("ItalyPowerDemand", "GunPoint"):
        train, test = (np.loadtxt(folder / f"{name}_{part}.tsv") for part in ("TRAIN", "TEST"))
        for route in routes:
            seconds = []
            for _ in range(3):
                start = time.process_time()
                found = route(train[:, 1:].copy(), test[:, 1:].copy())
                seconds.append(time.process_time() - start)
            mistakes = np.count_nonzero(train[found, 0] != test[:, 0])
            print(f"{name}\t{route.__name__}\t{min(seconds) / len(test) * 1e6:.1f} µs/query\t{mistakes} mistakes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
