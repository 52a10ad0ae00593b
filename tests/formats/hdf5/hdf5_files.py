"""Usage: hdf5_files.py FORMATS_DUMP HDF5_DESCRIBE [TEST...]

Compares what Situ reads of HDF5 and NetCDF-4 files with what h5py and netCDF4-python do, and then breaks them.
"""
import bz2
import ctypes
import fcntl
import glob
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

import h5py  # type: ignore[import]
import netCDF4  # type: ignore[import]
import numcodecs  # type: ignore[import]
import numpy as np
from h5py import h5d, h5p, h5s, h5t, h5z

DUMP, DESCRIBE = (os.path.abspath(path) for path in sys.argv[1:3])
RANDOM = np.random.default_rng(1)
GRID = RANDOM.integers(0, 100, (7, 11))


def dump(*arguments):
    return subprocess.run([DUMP, *arguments], capture_output=True, timeout=300)


def describe_all(paths):
    lines = subprocess.run([DESCRIBE, *paths], stdout=subprocess.PIPE, timeout=500, check=True).stdout
    return [json.loads(line) for line in lines.splitlines()]


def describe(path):
    return describe_all([path])[0]["variables"]


def attributes_of(description):
    found = {}
    for name, (kind, is_list, values) in description["attributes"].items():
        values = values if kind == "text" else np.frombuffer(bytes(values), kind).tolist()
        found[name] = (kind, values if is_list else values[0])
    return found


def creation(chunks=None, *steps):
    """Steps are filters, in the order of writing, or other settings: functions of the property list."""
    settings = h5p.create(h5p.DATASET_CREATE)
    if chunks:
        settings.set_chunk(chunks)
    for step in steps:
        step(settings)
    return settings


def create(file, name, kind, shape, settings=None):
    kind = kind if isinstance(kind, h5t.TypeID) else h5t.py_create(np.dtype(kind))
    return h5py.Dataset(h5d.create(file.id, name.encode(), kind, h5s.create_simple(shape), settings))


def deflate(settings):
    settings.set_deflate(4)


def foreign(number):
    return lambda settings: settings.set_filter(number, h5z.FLAG_OPTIONAL)


SHUFFLE, FLETCHER = h5p.PropDCID.set_shuffle, h5p.PropDCID.set_fletcher32


def overwrite(path, offset, content):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(content)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def assert_reads(self, path, name, wanted):
        result = dump(path, name)
        self.assertEqual(result.returncode, 0, (name, result.stderr))
        header, content = result.stdout.split(b"\n", 1)
        kind, *shape = header.decode().split()
        found, wanted = np.frombuffer(content, kind).reshape([int(size) for size in shape]), np.asarray(wanted)
        self.assertEqual((name, found.dtype.name, found.shape), (name, wanted.dtype.name, wanted.shape))
        np.testing.assert_array_equal(found, wanted, name)

    def assert_fails(self, path, name, pattern):
        result = dump(path, name)
        self.assertEqual(result.returncode, 1, name)
        self.assertRegex(result.stderr.decode(), pattern)

    def assert_like_h5py(self, path):
        with h5py.File(path) as file:
            self.assertTrue(len(file))
            for name in file:
                self.assert_reads(path, name, file[name][()])


class Hdf5(Case):
    def test_types(self):
        with h5py.File("a.h5", "w") as file:
            for i, kind in enumerate(["i1", "u1", ">i2", "u2", "i4", ">u4", ">i8", "u8", "f2", ">f2", ">f4", "f8"]):
                file.create_dataset(kind, data=(GRID - 9).astype(kind), chunks=(3, 4) if i % 2 else None)
            file["bool"] = GRID > 50
            file.create_dataset("enum", data=GRID % 2, dtype=h5py.enum_dtype({"A": 0, "B": 1}, ">i2"))
            file["scalar"] = 2.5
            file.create_dataset("empty", (0, 3), "f4")
        self.assert_like_h5py("a.h5")

    def test_unusual_precisions(self):
        twelve, short_float = h5t.STD_I16BE.copy(), h5t.IEEE_F32LE.copy()
        twelve.set_precision(12)
        twelve.set_offset(3)
        short_float.set_fields(15, 7, 8, 0, 7)
        short_float.set_precision(16)
        short_float.set_size(2)
        large = RANDOM.integers(-2000, 2000, (3, 700, 400))
        with h5py.File("a.h5", "w") as file:
            create(file, "large", twelve, large.shape)[...] = large
            create(file, "nbit", twelve, GRID.shape, creation((4, 4), foreign(h5z.FILTER_NBIT)))[...] = GRID - 50
            create(file, "bfloat16", short_float, GRID.shape)[...] = GRID / 4
        self.assert_like_h5py("a.h5")

    def test_filters_in_any_order(self):
        chains = [[deflate], [SHUFFLE], [FLETCHER], [SHUFFLE, deflate, FLETCHER], [FLETCHER, SHUFFLE, deflate],
                  [deflate, SHUFFLE], [FLETCHER, deflate, deflate]]
        with h5py.File("a.h5", "w") as file:
            for i, chain in enumerate(chains):
                create(file, str(i), "f8", GRID.shape, creation((3, 4), *chain))[...] = GRID
            file.create_dataset("szip", data=GRID, dtype="i4", chunks=(4, 8), compression="szip")
            file.create_dataset("lzf", data=GRID, chunks=(4, 8), compression="lzf", shuffle=True)
            file.create_dataset("scaled", data=GRID / 3, chunks=(4, 8), scaleoffset=2, compression="gzip")
        self.assert_like_h5py("a.h5")
        self.assertEqual(describe("a.h5")["4"]["codecs"], "fletcher32, shuffle, deflate")

    def test_filters_of_others(self):
        encoders = {307: bz2.compress, 32001: numcodecs.Blosc().encode, 32015: numcodecs.Zstd().encode}
        with h5py.File("a.h5", "w") as file:
            for number, encode in encoders.items():
                data = create(file, str(number), GRID.dtype, (14, 11), creation(GRID.shape, foreign(number)))
                data.id.write_direct_chunk((7, 0), encode(GRID))
            create(file, "unknown", "f4", (4,), creation((2,), foreign(32013)))
            create(file, "mixed", "i4", (4,), creation((2,), foreign(h5z.FILTER_NBIT), foreign(32015)))
        for number in encoders:
            self.assert_reads("a.h5", str(number), np.vstack([GRID * 0, GRID]))
        self.assert_fails("a.h5", "unknown", r"filter zfp \(number 32013\) is not supported")
        self.assert_fails("a.h5", "mixed", "zstd .* together with nbit")

    def test_chunks_that_skip_filters(self):
        def leave_edges(settings):
            ctypes.CDLL("libhdf5_serial.so").H5Pset_chunk_opts(ctypes.c_int64(settings.id), 2)

        with h5py.File("a.h5", "w", libver="latest") as file:
            data = create(file, "masks", GRID.dtype, (3, 11), creation((1, 11), SHUFFLE, deflate))
            data[0] = GRID[0]
            data.id.write_direct_chunk((1, 0), zlib.compress(GRID[1].tobytes()), 1)
            data.id.write_direct_chunk((2, 0), GRID[2].tobytes(), 3)
            create(file, "edges", "i4", GRID.shape, creation((3, 4), SHUFFLE, deflate, leave_edges))[...] = GRID
        self.assert_like_h5py("a.h5")

    def test_indexes_fill_values_and_user_blocks(self):
        for version, block_bytes in ("earliest", 512), ("latest", 4096):
            with h5py.File("a.h5", "w", libver=version, userblock_size=block_bytes) as file:
                for i, limits in enumerate([(7, 11), (7, None), (None, None)]):
                    file.create_dataset(str(i), (7, 11), ">f4", chunks=(2, 3), maxshape=limits, fillvalue=-1.5,
                                        compression="gzip")[3:6, 2:7] = GRID[3:6, 2:7]
                file.create_dataset("unwritten", (300, 300), "i2", fillvalue=7)
                file.create_dataset("no chunks", (5,), "i2", chunks=(2,), fillvalue=7)
                file["contiguous"] = GRID
                compact = creation(None, lambda settings: settings.set_layout(h5d.COMPACT))
                create(file, "compact", "i2", (40, 50), compact)[...] = np.arange(2000).reshape(40, 50)
            self.assert_like_h5py("a.h5")
        self.assertTrue(describe("a.h5")["contiguous"]["is_plain"])

    def test_many_small_chunks_and_a_large_one(self):
        with h5py.File("a.h5", "w") as file:
            file.create_dataset("many", data=RANDOM.random((50, 40, 6)), chunks=(2, 3, 4), compression="gzip")
            file.create_dataset("large", data=RANDOM.random(700000), chunks=(400000,), fletcher32=True)
        self.assert_like_h5py("a.h5")

    def test_groups_and_links(self):
        with h5py.File("a.h5", "w") as file:
            file["g/h/x"] = GRID
            file["g/h/cycle"] = file["g"]
            file["g/soft cycle"] = h5py.SoftLink("/")
            file["soft"] = h5py.SoftLink("/g/h/x")
            file["dangling"] = h5py.SoftLink("/nowhere")
            file["loop"] = h5py.SoftLink("/loop")
            file["outside"] = h5py.ExternalLink("b.h5", "/y")
            file["type"] = np.dtype("f4")
        self.assertEqual(sorted(describe("a.h5")), ["g/h/x", "outside", "soft"])
        for name in "soft", "/g/h/x", "g//h/./cycle/h/x":
            self.assert_reads("a.h5", name, GRID)
        for name in "g", "/", "g/y", "y/x", "soft/x", "type":
            self.assert_fails("a.h5", name, "it has no variable .*; it has .*g/h/x")
        for name in "outside", "outside/z":
            self.assert_fails("a.h5", name, "external link.*'/y' in 'b.h5'")
        self.assert_fails("a.h5", "x" * 5000, "limit of 4095 bytes")

    def test_refusals(self):
        kinds = {"string": "S3", "compound": "i4,f4", "variable-length": h5py.vlen_dtype("i4"), "opaque": "V3",
                 "reference": h5py.ref_dtype, "array": "(3,)i4"}
        with h5py.File("a.h5", "w") as file:
            for name, kind in kinds.items():
                file.create_dataset(name, (2,), np.dtype(kind))
            create(file, "long double", h5t.NATIVE_LDOUBLE, (2,))
            file["null dataspace"] = h5py.Empty("f4")
            file.create_dataset("external storage", (2,), "u1", external=[("raw", 0, 2)])
            file.create_dataset("huge", (1 << 29,), "f4", chunks=(1 << 29,))
        variables = describe("a.h5")
        self.assertIn("the limit is", variables.pop("huge")["error"])
        self.assertEqual(len(variables), len(kinds) + 3)
        for name, found in variables.items():
            self.assertIn(name, found["refusal"])

    def write_virtual(self, sources):
        layout = h5py.VirtualLayout((len(sources) + 1, 300, 500), "f8")
        for i, (path, name) in enumerate(sources):
            layout[i] = h5py.VirtualSource(path, name, (300, 500))
        with h5py.File("d/v.h5", "w") as file:
            file.create_dataset("own", (300, 500), "f8", fillvalue=3)
            file.create_virtual_dataset("v", layout, fillvalue=-1)

    def test_virtual_datasets(self):
        os.mkdir("d")
        for name in "a", "b%", "c":
            with h5py.File(f"d/{name}.h5", "w") as file:
                file.create_dataset("x", (300, 500), "f4", chunks=(100, 70), shuffle=True)[:7, :11] = GRID + ord(name[0])
                create(file, "zstd", "f4", (300, 500), creation((100, 70), foreign(32015)))
        self.write_virtual([("a.h5", "x"), ("b%%.h5", "x"), (os.path.abspath("d/c.h5"), "x"), ("/moved/a.h5", "x"),
                            (".", "own")])
        self.assert_like_h5py("d/v.h5")
        os.mkfifo("d/pipe")
        for source, cause in [(("gone.h5", "x"), "file is missing"), (("pipe", "x"), "file is missing"),
                              (("a.h5", "y"), "dataset is missing"), ((".", "v"), "virtual too"),
                              (("a.h5", "zstd"), "filter zstd")]:
            self.write_virtual([("a.h5", "x"), source])
            self.assert_fails("d/v.h5", "v", f"virtual source '{source[1]}' in '{source[0]}': .*{cause}")

    def test_attributes_and_scales(self):
        with h5py.File("a.h5", "w") as file:
            data = file.create_dataset("x", (2, 3, 4), "f4")
            data.attrs.update({"text": "é", "fixed": np.bytes_("ab"), "latin": np.bytes_(b"\xb0C"), "NAME": "n",
                               "texts": ["a", ""], "one": np.array([2], ">i2"), "half": np.float16(1.5),
                               "flag": True, "table": np.eye(2), "none": h5py.Empty("i4"),
                               "long": np.longdouble(0.5), "pair": np.zeros((), "i4,f4")})
            file["scales/time"] = [1, 2]
            file["scales/time"].make_scale("when")
            data.dims[0].attach_scale(file["scales/time"])
            data.dims[2].label = "depth"
        description = describe_all(["a.h5"])[0]
        found, scale = description["variables"]["x"], description["variables"]["scales/time"]
        self.assertEqual((description["format"], found["dimensions"]), ("HDF5", ["time", "", "depth"]))
        self.assertEqual(attributes_of(found), {
            "text": ("text", "é"), "fixed": ("text", "ab"), "latin": ("text", "°C"), "NAME": ("text", "n"),
            "texts": ("text", ["a", ""]), "one": ("int16", [2]), "half": ("float32", 1.5), "flag": ("bool", True),
            "table": ("float64", [1, 0, 0, 1]), "none": ("int32", []), "long": ("float64", 0.5)})
        self.assertEqual((found["is_coordinate"], scale["is_coordinate"], scale["attributes"]), (False, True, {}))
        self.assertIn(b"[time=2, 3, depth=4]", dump("a.h5").stdout)

    def test_a_writers_lock_does_not_matter(self):
        with h5py.File("a.h5", "w") as file:
            file["x"] = GRID
        with open("a.h5", "rb") as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            self.assert_reads("a.h5", "x", GRID)


def netcdf_variables(group):
    for name, variable in group.variables.items():
        yield f"{group.path}/{name}".lstrip("/"), variable
    for inner in group.groups.values():
        yield from netcdf_variables(inner)


def write_climate(path, version="NETCDF4"):
    with netCDF4.Dataset(path, "w", format=version) as file:
        for name, length in ("time", None), ("x", 11), ("ends", 2):
            file.createDimension(name, length)
        time = file.createVariable("time", "f8", ("time",))
        time.bounds = "time_bounds"
        time[:] = np.arange(7)
        file.createVariable("time_bounds", "f8", ("time", "ends"))[:] = GRID[:, :2]
        file.createVariable("height", "f4")[...] = 2
        file.createVariable("crs", "i4")
        data = file.createVariable("tas", "f8", ("time", "x"), zlib=True, fletcher32=True, fill_value=-9)
        data[:] = GRID
        data.setncatts({"units": "°C", "empty": "", "scale_factor": np.float32(0.5), "valid_range": np.array([0, 9], "i2"),
                        "coordinates": "height", "grid_mapping": "crs: x"})


class Netcdf(Case):
    def assert_like_netcdf(self, path, read_count=None):
        description = describe_all([path])[0]
        self.assertEqual(description["format"], "NetCDF-4")
        with netCDF4.Dataset(path) as file:
            file.set_auto_maskandscale(False)
            variables = dict(netcdf_variables(file))
            self.assertEqual(sorted(description["variables"]), sorted(variables))
            for name, variable in variables.items():
                found = description["variables"][name]
                self.assertEqual((found["name"], tuple(found["dimensions"])), (name, variable.dimensions))
                self.assertEqual([(key, value) for key, (_, value) in attributes_of(found).items()],
                                 [(key, np.asarray(variable.getncattr(key)).tolist()) for key in variable.ncattrs()])
            for name in sorted(variables, key=lambda name: -variables[name].size)[:read_count]:
                self.assert_reads(path, name, variables[name][...])

    def test_usual_files(self):
        for version in "NETCDF4", "NETCDF4_CLASSIC":
            write_climate("a.nc", version)
            self.assert_like_netcdf("a.nc")
            self.assertEqual([name for name, found in describe("a.nc").items() if not found["is_coordinate"]], ["tas"])
        self.assert_fails("a.nc", "x", "it has no variable 'x'")

    def test_names_and_groups(self):
        with netCDF4.Dataset("a.nc", "w") as file:
            for name, length in ("y", 7), ("x", 11), ("z", 7):
                file.createDimension(name, length)
            file.createVariable("x", "i2", ("y",))[:] = GRID[:, 0]
            file.createVariable("z", "i4", ("z", "x"))[:] = GRID
            group = file.createGroup("g/h")
            group.createDimension("y", 2)
            data = group.createVariable("v", ">u4", ("y", "x"), endian="big")
            data[:] = GRID[:2]
            data.setncattr_string("one", "a")
            data.setncattr_string("two", ["a", "b"])
        self.assert_like_netcdf("a.nc")

    def test_variables_shorter_than_their_dimension(self):
        with netCDF4.Dataset("a.nc", "w") as file:
            for name, length in ("t", None), ("u", None), ("x", 11):
                file.createDimension(name, length)
            file.createGroup("g").createVariable("longest", "i2", ("t",))[:] = np.arange(9)
            file.createVariable("other", "i2", ("u",))[:] = np.arange(20)
            file.createVariable("t", "f8", ("t",))[:2] = [1, 2]
            file.createVariable("own", ">i4", ("t", "x"), fill_value=5, chunksizes=(2, 4), endian="big")[:3] = GRID[:3]
            file.createVariable("never", "f4", ("t", "x"), zlib=True)
            for kind in "i1", "u2", "i8", "u8", "f4", "f8":
                file.createVariable(kind, kind, ("t",), fill_value=False, chunksizes=(4,))[:3] = GRID[0, :3]
        self.assert_like_netcdf("a.nc")

    def test_two_unlimited_dimensions(self):
        """libnetcdf 4.9.0 itself misplaces the elements of this one."""
        with netCDF4.Dataset("a.nc", "w") as file:
            for name, length in ("t", 9), ("u", 14):
                file.createDimension(name, None)
                file.createVariable(name, "i2", (name,))[:] = np.arange(length)
            file.createVariable("v", "i8", ("t", "u"), fill_value=False, chunksizes=(4, 4))[:7, :11] = GRID
        self.assert_reads("a.nc", "v", np.pad(GRID, [(0, 2), (0, 3)], constant_values=netCDF4.default_fillvals["i8"]))

    def test_real_files(self):
        paths = glob.glob("/usr/share/gmt-gshhg/binned_*_[cil].nc")
        self.assertEqual(len(paths), 9)
        for path in paths:
            self.assert_like_netcdf(path, 3)


class Broken(Case):
    def write(self, **settings):
        """Gives what the file says of the second chunk."""
        with h5py.File("a.h5", "w") as file:
            return file.create_dataset("x", data=GRID, chunks=(2, 11), **settings).id.get_chunk_info(1)

    def test_cut_files(self):
        self.write()
        for size_bytes in os.path.getsize("a.h5") - 1, 600, 30, 8:
            os.truncate("a.h5", size_bytes)
            self.assert_fails("a.h5", "x", "truncated|cut short")

    def test_corrupt_chunks(self):
        for compression, is_summed, cause in [("gzip", False, "corrupt"), (None, True, "checksum"),
                                              ("lzf", False, "LZF"), ("lzf", True, "checksum")]:
            overwrite("a.h5", self.write(compression=compression, fletcher32=is_summed).byte_offset, b"\xfe" * 9)
            self.assert_fails("a.h5", "x", cause)

    def test_cut_chunks(self):
        twelve, values = h5t.STD_I32LE.copy(), RANDOM.integers(0, 100, (33, 37))
        twelve.set_precision(12)
        with h5py.File("a.h5", "w") as file:
            for compression in "gzip", "szip", "lzf":
                file.create_dataset(str(compression), data=values, chunks=values.shape, compression=compression)
            file.create_dataset("scaled", data=values, chunks=values.shape, scaleoffset=0, shuffle=True)
            create(file, "nbit", twelve, values.shape, creation(values.shape, foreign(h5z.FILTER_NBIT)))[...] = values
        self.assert_like_h5py("a.h5")
        with h5py.File("a.h5", "r+") as file:
            for data in file.values():
                data.id.write_direct_chunk((0, 0), data.id.read_direct_chunk((0, 0))[1][:-100])
        variables = describe("a.h5")
        self.assertEqual(len(variables), 5)
        for found in variables.values():
            self.assertIn("cut short", found["error"])

    def test_false_size_of_a_chunk(self):
        for size_bytes, file_bytes, cause in (1 << 29, 1 << 20, "more than the file"), (3 << 29, 1 << 31, "limit is"):
            key = struct.pack("<IIQ", self.write(compression="gzip").size, 0, 2)
            overwrite("a.h5", Path("a.h5").read_bytes().index(key), struct.pack("<I", size_bytes))
            os.truncate("a.h5", file_bytes)
            self.assert_fails("a.h5", "x", cause)

    def test_a_broken_index_does_not_pass_for_absent_chunks(self):
        self.write()
        overwrite("a.h5", Path("a.h5").read_bytes().index(b"TREE\x01"), b"BUSH")
        self.assert_fails("a.h5", "x", "a chunk cannot be read: .*signature")

    def test_an_endless_loop_is_stopped(self):
        with h5py.File("a.h5", "w") as file:
            file.create_dataset("x", data=GRID).attrs["text"] = "in the global heap"
            file["y"] = GRID
        overwrite("a.h5", Path("a.h5").read_bytes().index(b"GCOL") + 16, bytes(16))
        variables = describe("a.h5")
        self.assertIn("limit of processor time", variables["x"]["error"])
        self.assertEqual(variables["y"]["type"], "int64")

    def test_random_corruption(self):
        write_climate("whole.nc")
        with h5py.File("whole.h5", "w") as file:
            file.create_dataset("g/x", data=GRID, chunks=(2, 11), compression="gzip").attrs["a"] = [1.5, 2]
            file.create_dataset("y", data=GRID, chunks=(4, 4), scaleoffset=0).attrs["b"] = np.bytes_("text")
            file["z"] = GRID[0]
        random, paths = np.random.default_rng(2), []
        for whole, count in ("whole.h5", 120), ("whole.nc", 30):
            # Much of a small file is zeros that nobody reads.
            places = np.flatnonzero(np.fromfile(whole, "u1"))
            for i in range(count):
                paths.append(shutil.copy(whole, f"{i}-{whole}"))
                for place in random.choice(places, 2):
                    overwrite(paths[-1], place + random.integers(2), random.bytes(1))
        *broken, last = describe_all([*paths, "whole.nc"])
        self.assertEqual(len(broken), len(paths))
        outcomes = {"error" in found for file in broken for found in [file, *file.get("variables", {}).values()]}
        self.assertEqual(outcomes, {False, True})
        self.assertEqual(last, describe_all(["whole.nc"])[0])


unittest.main(argv=sys.argv[:1] + sys.argv[3:])
