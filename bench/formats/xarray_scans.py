"""Usage: xarray_scans.py FILE SCAN

The peer of the Java programs here, in xarray with Dask's threads. It prints the same results on one line. For the scan
`days`, FILE is a pattern, and a second line has the seconds that opening took.
"""

import sys
import time
from typing import Any, Callable

import dask  # type: ignore[import]
import dask.array  # type: ignore[import]
import numpy as np
import xarray

BINS = 64


def open_in_chunks(path: str) -> Any:
    """Dask gets the file's own chunks. `chunks={}` means that too, but in Debian 12's xarray only for Zarr."""
    u = xarray.open_dataset(path, engine="zarr" if path.endswith(".zarr") else "netcdf4").u
    return u.chunk(dict(zip(u.dims, u.encoding.get("chunksizes") or u.encoding["chunks"])))


def digest(result: Any) -> list[Any]:
    rows = result.values.reshape(-1, result.shape[-1])
    return [np.abs(rows).mean(dtype=np.float64), rows[0, 0], rows[-1, 0]]


def sums(u: Any) -> list[Any]:
    return digest(u.sum("time", dtype=np.float64))


def sums_by_month(u: Any) -> list[Any]:
    rows = u.sum("lon", dtype=np.float64).compute().assign_coords(time=np.arange(len(u)) % 12)
    return digest(rows.groupby("time").sum())


SCANS: dict[str, Callable[[Any], Any]] = {
    "count": lambda u: [(u > 5).sum().compute()],
    "summary": lambda u: dask.compute(u.mean(), u.min(), u.max()),
    "mean": lambda u: digest(u.mean("time")),
    "histogram": lambda u: dask.array.histogram(u.data, BINS, (-BINS / 2, BINS / 2))[0].compute(),
    "outermost": sums,
    "innermost": sums,
    "months": sums_by_month,
    "sort": lambda u: digest(u.compute().median("time", skipna=False)),
    "point": lambda u: digest(u[:, u.shape[1] // 2, u.shape[2] // 2]),
    "climatology": lambda u: digest(u.chunk({"time": 128}).groupby("time.month").mean()),
}


def main(path: str, scan: str) -> None:
    if scan != "days":
        print(*map(float, SCANS[scan](open_in_chunks(path))))
        return
    start = time.monotonic()
    u = xarray.open_mfdataset(path, combine="nested", concat_dim="time").u
    seconds = time.monotonic() - start
    print(*map(float, SCANS["count"](u)))
    print(seconds)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
