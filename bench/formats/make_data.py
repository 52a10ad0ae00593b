"""Usage: make_data.py FOLDER SIZE NAME...

Writes those of the named files that the folder lacks, each with a variable `u`. SIZE scales the number of steps.

The real values are the 264 monthly wind fields of Debian's ferret-datasets, laid side by side. Each tile goes through
the fields from a start of its own, so a compressor finds no field twice in one step, or in 264 steps of one tile.
"""

import sys
from pathlib import Path
from typing import Any, Callable

import netCDF4  # type: ignore[import]
import numpy as np
import xarray
from numpy.typing import NDArray

Field = NDArray[np.float32]

WINDS = "/usr/share/ferret-vis/data/monthly_navy_winds.cdf"
DIMENSIONS = ("time", "lat", "lon")
TIME_UNITS = "days since 2000-01-01"
STEPS, ROWS, COLUMNS = 256, 730, 1440
DEFLATED: dict[str, Any] = {"zlib": True, "shuffle": True}
BY_STEP = {**DEFLATED, "chunksizes": (1, ROWS, COLUMNS)}
PACKED = {"dtype": "int16", "scale_factor": np.float32(0.001), "add_offset": np.float32(-1), "_FillValue": -32768}


def real(steps: int, tiles: int = 10) -> Field:
    with xarray.open_dataset(WINDS, decode_times=False) as winds:
        fields = np.concatenate([winds.UWND.values, winds.VWND.values])
    starts = 37 * np.arange(tiles * tiles).reshape(tiles, tiles)  # 37 and 264 have no common factor
    return np.stack([np.block([list(row) for row in fields[(starts + step) % len(fields)]]) for step in range(steps)])


def smooth(steps: int) -> Field:
    lat = np.linspace(-1.5, 1.5, ROWS, dtype=np.float32)[:, None]
    lon = np.linspace(0, 6.28, COLUMNS, dtype=np.float32)
    return np.stack([8 * np.cos(3 * lat) + 4 * np.cos(lat) * np.sin(2 * lon + step / 20) for step in range(steps)])


def dataset(values: Field) -> Any:
    time = ("time", np.arange(len(values), dtype=np.int32), {"units": TIME_UNITS})
    return xarray.Dataset({"u": (DIMENSIONS, values, {"units": "m/s"})}, {"time": time})


def netcdf(path: Path, values: Field, encoding: dict[str, Any]) -> None:
    dataset(values).to_netcdf(path, engine="netcdf4", encoding={"u": encoding})


def zarr(path: Path, values: Field, version: int) -> None:
    """With the library's own choice of chunks and codec. Before its version 3, it writes only format 2."""
    import zarr as library  # type: ignore[import]

    options = {} if version == 2 and library.__version__.startswith("2.") else {"zarr_format": version}
    dataset(values).to_zarr(path, mode="w", **options)


def decades(path: Path, days: int) -> None:
    """Each day lacks one column, as between the tracks of a satellite."""
    values = real(days, tiles=2)
    values[np.arange(days), :, np.arange(days) % values.shape[2]] = np.nan
    netcdf(path, values, {**DEFLATED, "chunksizes": (1, *values.shape[1:])})


def daily_files(folder: Path, days: int) -> None:
    folder.mkdir(exist_ok=True)
    for day, values in enumerate(real(days, tiles=1)):
        with netCDF4.Dataset(folder / f"u_{day:05}.nc", "w") as file:
            for name, size in zip(DIMENSIONS, (None, *values.shape)):
                file.createDimension(name, size)
            time = file.createVariable("time", "i4", "time")
            time.units = TIME_UNITS
            time[0] = day
            file.createVariable("u", "f4", DIMENSIONS, fill_value=np.nan, **DEFLATED)[0] = values


# The steps at a SIZE of 1, and the writer.
FILES: dict[str, tuple[int, Callable[[Path, int], None]]] = {
    "steps.nc": (STEPS, lambda path, steps: netcdf(path, real(steps), BY_STEP)),
    "boxes.nc": (STEPS, lambda path, steps: netcdf(path, real(steps), DEFLATED)),
    "series.nc": (STEPS, lambda path, steps: netcdf(path, real(steps), {**DEFLATED, "chunksizes": (steps, 32, 32)})),
    "packed.nc": (STEPS, lambda path, steps: netcdf(path, real(steps), {**BY_STEP, **PACKED})),
    "smooth.nc": (STEPS, lambda path, steps: netcdf(path, smooth(steps), BY_STEP)),
    "blosc.zarr": (STEPS, lambda path, steps: zarr(path, real(steps), 2)),
    "zstd.zarr": (STEPS, lambda path, steps: zarr(path, real(steps), 3)),
    "smooth.zarr": (STEPS, lambda path, steps: zarr(path, smooth(steps), 2)),
    "decades.nc": (7671, decades),
    "days": (10_000, daily_files),
}


def main(folder: Path, size: float, names: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        if not (folder / name).exists():
            steps, write = FILES[name]
            draft = folder / f"draft-{name}"
            write(draft, max(1, round(steps * size)))
            draft.rename(folder / name)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]), sys.argv[3:])
