"""The peer of ScanSpeed.java. Usage: numpy_scans.py FILE

It writes the file and prints a line. Then, for each name of a scan that it reads, it maps the file, runs the scan, and
prints the processor's nanoseconds and the first results.
"""

import sys
import time
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float32]

SHAPE = (256, 720, 1440)


def make_field(path: str) -> None:
    """Temperatures in kelvin, by day, latitude and longitude."""
    field = np.random.default_rng(1).standard_normal(SHAPE, dtype=np.float32)
    field *= 5
    field += 250 + 45 * np.cos(np.linspace(-1.5, 1.5, SHAPE[1], dtype=np.float32))[:, None]
    np.save(path, field)


def summary(a: Field) -> list[Any]:
    return [a.sum(dtype=np.float64), a.min(), a.max()]


def summary_in_floats(a: Field) -> list[Any]:
    """NumPy adds in pairs, so its sum is far from Java's and is not compared."""
    a.sum()
    return [np.nan, a.min(), a.max()]


def summary_skipping_nan(a: Field) -> list[Any]:
    known = ~np.isnan(a)
    return [a.sum(dtype=np.float64, where=known), np.fmin.reduce(a, None), np.fmax.reduce(a, None),
            np.count_nonzero(known)]


def summary_of_each_day(a: Field) -> list[Any]:
    days = a.reshape(len(a), -1)
    return [days.sum(axis=1, dtype=np.float64)[0], days.min(axis=1)[0], days.max(axis=1)[0]]


def mean(a: Field) -> list[Any]:
    return list(a.mean(axis=0, dtype=np.float64)[0, :4])


def mean_skipping_nan(a: Field) -> list[Any]:
    return list(a.mean(axis=0, dtype=np.float64, where=~np.isnan(a))[0, :4])


def logarithms(a: Field) -> list[Any]:
    """In floats, which is faster than Java's doubles."""
    return [np.log(a).sum(dtype=np.float64)]


SCANS: dict[str, Callable[[Field], list[Any]]] = {
    "summaryFlat": summary,
    "summaryNestedIfs": summary,
    "summarySkippingNaN": summary_skipping_nan,
    "summaryFlatInFloats": summary_in_floats,
    "summaryElseIf": summary,
    "summaryByRows": summary,
    "summaryOfEachDay": summary_of_each_day,
    "summaryInThreeLoops": summary,
    "countOfEachDay": lambda a: [np.count_nonzero(day > 290) for day in a][:2],
    "countFlat": lambda a: [np.count_nonzero(a > 290)],
    "countNested": lambda a: [np.count_nonzero(a > 290.1)],
    "meanInRows": mean,
    "meanFlat": mean,
    "meanInFloats": lambda a: list(a.mean(axis=0)[0, :4]),
    "meanDownColumns": mean,
    "meanRowByRow": mean,
    "meanSkippingNaN": mean_skipping_nan,
    "logarithmsFlat": logarithms,
    "logarithmsByRows": logarithms,
    "logarithmsOfPositives": logarithms,
}


def main(path: str) -> None:
    make_field(path)
    print("ready", flush=True)
    for name in sys.stdin:
        start = time.process_time_ns()
        results = SCANS[name.strip()](np.load(path, mmap_mode="r"))
        print(time.process_time_ns() - start, *("NaN" if np.isnan(each) else each for each in results), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
