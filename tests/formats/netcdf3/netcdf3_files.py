"""Usage: netcdf3_files.py FORMATS_DUMP NETCDF3_DESCRIBE [FILE...]

Compares what Situ reads of NetCDF-3 files with what netCDF4-python does. Given files, it only counts those.
"""
import collections
import glob
import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest

import netCDF4  # type: ignore[import]
import numpy as np
import scipy.io  # type: ignore[import]

DUMP, DESCRIBE = [os.path.abspath(path) for path in sys.argv[1:3]]
CLASSIC_TYPES = ["i1", "i2", "i4", "f4", "f8"]
VERSIONS = {"NETCDF3_CLASSIC": CLASSIC_TYPES, "NETCDF3_64BIT_OFFSET": CLASSIC_TYPES,
            "NETCDF3_64BIT_DATA": CLASSIC_TYPES + ["u1", "u2", "u4", "i8", "u8"]}
RANDOM = np.random.default_rng(1)


def dump(*arguments):
    return subprocess.run([DUMP, *arguments], capture_output=True, timeout=120)


def read(path, name):
    result = dump(path, name)
    assert result.returncode == 0, result.stderr
    line, _, elements = result.stdout.partition(b"\n")
    code, *shape = line.decode().split()
    return np.frombuffer(elements, code).reshape([int(size) for size in shape])


def describe(path, name):
    return json.loads(subprocess.check_output([DESCRIBE, path, name]))


def assert_same(found, expected, label):
    expected = np.asarray(expected)
    assert found.shape == expected.shape and found.dtype.name == expected.dtype.name, label
    assert found.astype(expected.dtype).tobytes() == expected.tobytes(), label


def expected_attribute(variable, name):
    value = variable.getncattr(name)
    if isinstance(value, str):
        return variable.getncattr(name, encoding="latin-1") if "\ufffd" in value else value
    return [value.dtype.name, value.ndim > 0, list(value.tobytes())]


def compare(path):
    """Gives the count of variables that are equal, and of those that are refused. Any other fails."""
    tally: collections.Counter = collections.Counter()
    with netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        for name, variable in file.variables.items():
            if variable.dtype == "S1":
                assert b"its elements are char" in dump(path, name).stderr, (path, name)
                tally["char, refused"] += 1
                continue
            assert_same(read(path, name), variable[...], (path, name))
            attributes = {key: expected_attribute(variable, key) for key in variable.ncattrs()}
            assert describe(path, name)[:2] == [list(variable.dimensions), attributes], (path, name)
            tally["equal"] += 1
    return tally


def add(file, name, code, dimensions, records=0):
    shape = [len(file.dimensions[dimension]) if dimension != "time" else records for dimension in dimensions]
    variable = file.createVariable(name, code, dimensions)
    variable.set_auto_maskandscale(False)
    if 0 not in shape:
        variable[...] = RANDOM.integers(-100, 30000, shape).astype(code)
    return variable


def create(path, version, **dimensions):
    file = netCDF4.Dataset(path, "w", format=version)
    for name, length in dict(time=None, **dimensions).items():
        file.createDimension(name, length)
    return file


def words(*numbers):
    return struct.pack(f">{len(numbers)}I", *numbers)


def name_of(text):
    return words(len(text)) + text + bytes(-len(text) % 4)


def by_hand(lengths, variables, records=0, version=1):
    """Each variable is its name, the numbers of its dimensions, its type and its offset."""
    header = b"CDF" + bytes([version]) + words(records, 10, len(lengths))
    header += b"".join(name_of(b"d%d" % number) + words(length) for number, length in enumerate(lengths))
    header += words(0, 0, 11, len(variables))
    for name, dimensions, code, offset in variables:
        header += name_of(name) + words(len(dimensions), *dimensions, 0, 0, code, 0xFFFFFFFF)
        header += offset.to_bytes(4 * version, "big")
    return header


def put(path, data, size=None):
    with open(path, "wb") as file:
        file.write(data)
        file.truncate(size)
    return path


def get(path):
    with open(path, "rb") as file:
        return file.read()


class Files(unittest.TestCase):
    def refused(self, cause, *arguments):
        result = dump(*arguments)
        self.assertEqual(result.returncode, 1)
        self.assertIn(cause, result.stderr.decode())

    def test_every_type_and_version(self):
        for version, types in VERSIONS.items():
            with create("all.nc", version, y=3, x=5, wide=4099) as file:
                add(file, "text", "S1", ["time", "x"], 7)
                for code in types:
                    for number, dimensions in enumerate([[], ["y", "x"], ["time"], ["time", "y", "x"], ["time", "wide"]]):
                        add(file, f"{code}_{number}", code, dimensions, 7)
            self.assertEqual(compare("all.nc"), {"equal": 5 * len(types), "char, refused": 1})

    def test_records_of_one_variable_have_no_padding(self):
        for version in VERSIONS:
            for code, names in [("i1", "a"), ("i2", "a"), ("i1", "ab"), ("i2", "abc")]:
                with create("records.nc", version, x=3) as file:
                    add(file, "fixed", "i1", ["x"])
                    for name in names:
                        add(file, name, code, ["time", "x"], 1500)
                self.assertEqual(compare("records.nc"), {"equal": 1 + len(names)})
                whole, expected = get("records.nc"), read("records.nc", names[-1])
                count = b"\xff" * (8 if whole[3] == 5 else 4)
                stream = whole[:4] + count + whole[4 + len(count):]
                assert_same(read(put("stream.nc", stream), names[-1]), expected, version)
                assert_same(read(put("stream.nc", stream[:-3]), names[-1]), expected[:-1], version)

    def test_no_records_and_no_variables(self):
        with create("empty.nc", "NETCDF3_CLASSIC", x=3) as file:
            add(file, "a", "f4", ["time", "x"])
        self.assertEqual(compare("empty.nc"), {"equal": 1})
        self.assertIn(b"0 variables", dump(put("least.nc", b"CDF\1" + bytes(28))).stdout)

    def test_files_of_scipy(self):
        for version, names in (1, "a"), (2, "ab"):
            with scipy.io.netcdf_file("scipy.nc", "w", version=version) as file:
                file.createDimension("time", None)
                file.createDimension("x", 3)
                for name in names:
                    variable = file.createVariable(name, "h", ["time", "x"])
                    variable[:] = RANDOM.integers(-999, 999, (5, 3))
                    variable.units = b"\xb0C\0"
            self.assertEqual(compare("scipy.nc"), {"equal": len(names)})
            self.assertEqual(describe("scipy.nc", "/a")[1], {"units": "°C"})

    def test_attributes(self):
        for version, types in VERSIONS.items():
            with create("attributes.nc", version, **{"größe": 2}) as file:
                file.history = "long " * 9000
                variable = add(file, "表", "f4", ["größe"])
                variable.setncatts({"empty": "", "é": "°C 😀", "none": np.zeros(0, "i4")})
                for code in types:
                    variable.setncatts({"one_" + code: np.array(99, code), "list_" + code: np.arange(3, dtype=code)})
            self.assertEqual(compare("attributes.nc"), {"equal": 1})

    def test_coordinates(self):
        names = ["x", "x_bounds", "lat", "lon", "crs", "height", "data", "la"]
        with create("coordinates.nc", "NETCDF3_CLASSIC", x=2) as file:
            variables = {name: add(file, name, "f4", ["x"]) for name in names}
            variables["x"].bounds = "x_bounds"
            variables["data"].setncatts({"coordinates": " lat  lon", "grid_mapping": "crs: x", "other": "la"})
            file.coordinates = "height"
        self.assertEqual([name for name in names if not describe("coordinates.nc", name)[2]], ["data", "la"])

    def test_records_past_four_gibibytes(self):
        large = (1 << 32) + 8
        header = by_hand([0, large // 8], [(b"small", [0], 4, 200), (b"large", [0, 1], 6, 204)], 2, version=2)
        with open(put("large.nc", header.ljust(200, b"\0") + words(5)), "r+b") as file:
            file.seek(204 + large)
            file.write(words(6))
        self.assertEqual(read("large.nc", "small").tolist(), [5, 6])
        self.refused("cut short: 'large' needs", "large.nc", "large")

    def test_real_files(self):
        paths = glob.glob("/usr/share/ferret-vis/data/*")
        paths += glob.glob(os.path.dirname(scipy.io.__file__) + "/tests/data/*.nc")
        self.assertGreater(sum(compare(path)["equal"] for path in paths), 80)

    def test_a_file_that_is_cut_anywhere(self):
        with create("whole.nc", "NETCDF3_64BIT_DATA", x=2) as file:
            add(file, "a", "i4", ["time", "x"], 2).units = "m"
        whole = get("whole.nc")
        for size in range(4, len(whole), 3):
            self.refused("cut short", put("cut.nc", whole[:size]), "a")
        self.refused("no variable 'b'; it has a", "whole.nc", "b")

    def test_bad_headers(self):
        start = b"CDF\1" + words(0)
        for cause, header in {
            "wrong tag": start + words(11, 0),
            "absent has items": start + words(0, 1),
            "cut short in its NetCDF header": start + words(10, 0xFFFFFFFF),
            "limit of 33554432": start + words(10, 1 << 23),
            "limit of 4096": by_hand([], [(b"a" * 5000, [], 4, 9000)]),
            "several dimensions are unlimited": by_hand([0, 0], []),
            "unknown dimension": by_hand([2], [(b"a", [1], 4, 900)]),
            "not a variable's first": by_hand([2, 0], [(b"a", [0, 1], 4, 900)]),
            "type is unknown": by_hand([], [(b"a", [], 7, 900)]),
            "same name": by_hand([], [(b"a", [], 4, 900)] * 2),
            "starts inside it": by_hand([], [(b"a", [], 4, 8)]),
            "limit of 64": by_hand([1], [(b"a", [0] * 65, 4, 900)]),
            "2^62 bytes": by_hand([1 << 30], [(b"a", [0] * 3, 4, 900)]),
            "cut short: 'a' needs": by_hand([], [(b"a", [], 4, (1 << 64) - 2)], version=2),
        }.items():
            self.refused(cause, put("bad.nc", header, 1 << 27), "a")


if len(sys.argv) > 3:
    print(dict(sum(map(compare, sys.argv[3:]), collections.Counter())))
else:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        unittest.main(argv=sys.argv[:1])
