"""Usage: write_files.py FOLDER

Writes the files of the Java tests. Beside each NAME that they compare, NAME.npy has its values as doubles.
"""
import gzip
import os
import shutil
import sys

import h5py  # type: ignore[import]
import netCDF4  # type: ignore[import]
import numpy as np
import xarray
import zarr  # type: ignore[import]

SHAPE = (24, 61, 90)
MANY_FILES = 400
random = np.random.default_rng(1)


def write_netcdf(path, values, attributes=(), format="NETCDF4", dimensions=("time", "lat", "lon"), **options):
    attributes = dict(attributes)
    with netCDF4.Dataset(path, "w", format=format) as file:
        dimensions = dimensions[len(dimensions) - values.ndim:]
        for name, size in zip(dimensions, values.shape):
            file.createDimension(name, size)
        variable = file.createVariable("v", values.dtype, dimensions, fill_value=attributes.pop("_FillValue", None),
                                       **options)
        variable.set_auto_maskandscale(False)
        variable.setncatts(attributes)
        variable[...] = values


def expect(name, values):
    np.save(name + ".npy", np.asarray(values, dtype="f8"))


def expect_as_xarray(name):
    with xarray.open_dataset(name, decode_times=False) as file:
        expect(name, file["v"].values)


def conventions():
    """Debian's xarray takes floats even for attributes that are doubles, so NumPy gives those values."""
    shorts = random.integers(-32768, 32768, (5, 1100)).astype("i2")
    shorts[::2, ::7], shorts[1, ::3], shorts[3, ::5] = -32767, -9, 77
    singles = {"scale_factor": np.float32(0.0137), "add_offset": np.float32(273.15), "_FillValue": np.int16(-32767)}
    write_netcdf("packed.nc", shorts, singles, zlib=True)
    expect("packed.nc", np.where(shorts == -32767, np.nan, shorts.astype("f4") * np.float32(0.0137) + np.float32(273.15)))
    write_netcdf("packed-double.nc", shorts, {"scale_factor": 0.0137, "add_offset": 273.15}, "NETCDF3_CLASSIC")
    expect("packed-double.nc", shorts * 0.0137 + 273.15)
    write_netcdf("packed-int.nc", shorts.astype("i4") * 1001, {**singles, "_FillValue": np.int32(-9009)})
    expect("packed-int.nc", np.where(shorts == -9, np.nan, shorts * 1001.0 * float(np.float32(0.0137)) + float(np.float32(273.15))))
    expect("shorts", shorts)
    for scale in (1, 2):
        write_netcdf(f"version{scale}.nc", shorts, {"scale_factor": float(scale)}, zlib=True)
        zarr.open_array(f"version{scale}.zarr", shape=9, dtype="i2").attrs["scale_factor"] = 10.0**scale
    floats = np.where(shorts == 77, 1e20, shorts / 7).astype("f4")
    write_netcdf("wide-missing.nc", floats, {"missing_value": 1e20})
    expect("wide-missing.nc", np.where(shorts == 77, np.nan, floats))
    for name, values, attributes in [
        ("scaled.nc", shorts, {"scale_factor": np.float32(0.1)}),
        ("missing.nc", shorts, {"missing_value": np.array([-9, 77], "i2")}),
        ("unsigned.nc", shorts.astype("i1"), {"_Unsigned": "true", "_FillValue": np.int8(-9)}),
        ("valid.nc", shorts, {"valid_range": np.array([0, 9], "i2")}),
        ("filled.nc", floats, {"_FillValue": np.float32(1e20)}),
    ]:
        write_netcdf(name, values, attributes, "NETCDF3_64BIT_OFFSET")
        expect_as_xarray(name)
    halves = np.arange(65536, dtype="u2").view("f2")
    with h5py.File("halves.h5", "w") as file:
        file["deep/v"] = halves.astype(">f2")
        file["deep/v"].attrs.update(flag=True, big=np.uint64(2**64 - 1), byte=np.uint8(200), names=["a", "\U0001F600"])
    expect("halves.h5", halves)
    write_netcdf("described.nc", shorts, {"units": "°C", "range": np.array([1.5, 2.5], "f4"), "n": np.int32(-3)})
    for name, content in [("page.nc", b"\xef\xbb\xbf<!DOCTYPE html>\r\n"), ("packed.nc.gz", gzip.compress(b"CDF")), ("fields.nc", b"GRIB\0\0\0\2")]:
        with open(name, "wb") as stranger:
            stranger.write(content)
    write_netcdf("bad-scale.nc", shorts, {"scale_factor": "2"})


def layouts():
    values = random.normal(size=SHAPE).astype("f4")
    expect("cube", values)
    write_netcdf("rows.nc", values, zlib=True, chunksizes=(1, 61, 90))
    write_netcdf("classic.nc", values, format="NETCDF3_CLASSIC")
    zarr.open_group("columns.zarr").create_dataset("v", data=values, chunks=(24, 16, 16), fill_value=np.nan)
    np.savez_compressed("packed.npz", v=values)
    for number, (first, end) in enumerate([(0, 5), (5, 5), (5, 6), (6, 24)]):
        write_netcdf(f"part{number * 4}.nc", values[first:end], zlib=True, chunksizes=(1, 20 + number, 45))
    for number in range(2):
        write_netcdf(f"shard-{number}.nc", values[12 * number:12 * number + 12], zlib=True)
    for number, row in enumerate(values):
        np.save(f"row{number}.npy", np.asfortranarray(row) if number % 2 else row)
    write_netcdf("broken.nc", values, fletcher32=True, chunksizes=(1, 61, 90))
    with h5py.File("broken.nc") as file:
        offset = file["v"].id.get_chunk_info(20).byte_offset
    with open("broken.nc", "r+b") as file:
        file.seek(offset + 100)
        file.write(b"wrong")


def series():
    os.mkdir("days")
    for day in range(MANY_FILES):
        write_netcdf(f"days/d{day}.nc", np.full((1, 3), 2, "i2"), {"scale_factor": day / 2},
                     "NETCDF4" if day % 8 == 0 else "NETCDF3_CLASSIC")
    for number, shape in enumerate([(2, 3), (4, 3), (2, 4)]):
        write_netcdf(f"odd{number}.nc", np.zeros(shape, "f4"))
    for number in range(2):
        write_netcdf(f"time{number}.nc", np.zeros(2), {"units": f"hours since 200{number}-01-01"})
        write_netcdf(f"turned{number}.nc", np.zeros((2, 2)), dimensions=("x", "y")[::1 - 2 * number])
        write_netcdf(f"scalar{number}.nc", np.array(7.0 + number))
    for number in range(20):
        np.savez_compressed(f"day{number}.npz", v=np.full((300, 300), number, "f4"))
    zarr.open_array("vast.zarr", shape=(1 << 30, 300, 300), chunks=(1, 300, 300), dtype="f4", fill_value=np.nan)[7] = 2
    big = np.arange(48 * 300 * 300, dtype="f4").reshape(48, 300, 300) % 1000
    zarr.open_array("big-rows.zarr", shape=big.shape, chunks=(1, 300, 300), dtype="f4", fill_value=np.nan)[:] = big
    zarr.open_array("big-columns.zarr", shape=big.shape, chunks=(48, 30, 30), dtype="f4", fill_value=np.nan)[:] = big


shutil.rmtree(sys.argv[1], ignore_errors=True)
os.makedirs(sys.argv[1])
os.chdir(sys.argv[1])
conventions()
layouts()
series()
