"""Usage: numpy_datasets.py FORMATS_DUMP. Compares what Situ reads of .npy and .npz files with what NumPy wrote."""
import io
import os
import pickle
import struct
import subprocess
import sys
import tempfile
import unittest
import unittest.mock
import warnings
import zipfile

import numpy as np

DUMP = os.path.abspath(sys.argv[1])
TYPES = "b1 i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split()
RANDOM = np.random.default_rng(1)
POINT = [("x", "<f4"), ("y", ">i2", (2,))]
RECORDS = [
    np.dtype("i1,>f8,<u2,?,f2"),
    np.dtype([("a", "i1"), ("b", "<f8"), ("inner", np.dtype("i1,i4", align=True)), ("c", "i2")], align=True),
    np.dtype({"names": ["a", "b"], "formats": ["<i4", ">f4"], "offsets": [3, 5000], "itemsize": 5011}),
    np.dtype([(("A title", "a"), "<i4"), ("é\xa0'\"", "u1"), ("", "i2"), ("/b", "i1")]),
    np.dtype([("表\u200b😀", "<i4"), ("none", "f4", (0, 2))]),
    np.dtype([("grid", "<i2", (2, 3)), ("points", POINT, (3,)), ("deep", [("er", POINT)]), ("twice", ("i1", (2,)), (3,))]),
    np.dtype([("u", "U3"), ("s", "S5"), ("c", "c16"), ("t", "M8[ns]"), ("d", "m8"), ("v", "V3"), ("g", "g"), ("z", "i4")]),
]


def dump(*arguments, **options):
    return subprocess.run([DUMP, *arguments], capture_output=True, timeout=120, **options)


def listed(path):
    return [line[2:].split(": ")[0] for line in dump(path).stdout.decode().splitlines()[1:]]


def sample(dtype, shape, order="C"):
    """Of random bytes, also between the fields."""
    dtype = np.dtype(dtype)
    return np.ndarray(shape, dtype, RANDOM.bytes(int(np.prod(shape)) * dtype.itemsize), order=order)


def leaves(array, name):
    if array.dtype.names is None:
        yield name, array
    for field in array.dtype.names or []:
        yield from leaves(array[field], f"{name}/{field}" if name else field)


def npy_bytes(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def put(path, data):
    with open(path, "wb") as file:
        file.write(data)
    return path


def by_hand(description, shape="(1,)"):
    header = f"{{'descr': {description}, 'fortran_order': False, 'shape': {shape}}}".encode()
    return put("hand.npy", b"\x93NUMPY\2\0" + struct.pack("<I", len(header)) + header + bytes(64))


def zip_bytes(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def restate(archive, offset, layout, value):
    """Changes a number in the directory's entry of the last member."""
    changed = bytearray(archive)
    struct.pack_into(layout, changed, archive.rindex(b"PK\1\2") + offset, value)
    return put("bad.npz", changed)


class Files(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("ignore")  # NumPy remarks on headers of version 3

    def refused(self, cause, *arguments, **options):
        result = dump(*arguments, **options)
        self.assertEqual(result.returncode, 1, cause)
        self.assertIn(cause, result.stderr.decode())

    def check(self, path, member, array):
        for name, expected in leaves(array, member):
            if expected.dtype.str[1:] not in TYPES:
                self.refused(f"('{expected.dtype.str}') are", path, name)
                continue
            result = dump(path, name)
            line = " ".join([expected.dtype.str.replace("|", "<"), *map(str, expected.shape)])
            self.assertTrue(result.stdout == line.encode() + b"\n" + expected.tobytes(), (path, name, result.stderr))

    def check_every_way(self, array):
        np.save("one.npy", array)
        self.check("one.npy", "", array)
        for save in np.savez, np.savez_compressed:
            save("some.npz", first=np.arange(3), member=array)
            self.check("some.npz", "member", array)

    def test_every_type(self):
        for code in TYPES:
            for order in "<>":
                self.check_every_way(sample(order + code, (3, 700)))

    def test_shapes_and_orders(self):
        for shape in (), (0,), (3, 0, 2), (1, 5, 1), (2, 3, 4, 5), (1100, 700), (3, 150000), (150000, 3), (70, 90, 61):
            for order in "CF":
                self.check_every_way(sample("<f4", shape, order))

    def test_fields(self):
        for dtype in RECORDS:
            for shape, order in ((), "C"), ((1300,), "C"), ((5, 3, 4), "F"):
                self.check_every_way(sample(dtype, shape, order))
        self.check_every_way(sample(POINT, (900, 500), "F"))

    def test_names(self):
        point, plain = sample(POINT, (2,)), np.arange(3)
        members = {"a.npy": point, "a/b.npy": point, "both": plain, "both.npy": plain + 1, "é.npy": plain}
        put("names.npz", zip_bytes({**{name: npy_bytes(array) for name, array in members.items()}, "notes": "text"}))
        self.assertEqual(listed("names.npz"), ["a/x", "a/y", "a/b/x", "a/b/y", "both", "both.npy", "é", "notes"])
        for name, array in [*members.items(), ("a/b", point), ("/é", plain)]:
            self.check("names.npz", name, array)
        for name in "a", "a/z", "both/x", "other":
            self.refused(f"no variable '{name}'; it has a/x, a/y, a/b/x", "names.npz", name)
        self.refused("not a .npy file", "names.npz", "notes")
        self.refused("no variable 'z'; it has x, y", put("point.npy", npy_bytes(point)), "z")
        self.refused("has no members", put("plain.npy", npy_bytes(plain)), "z")
        self.refused("several of its fields", by_hand("[('a/b', 'i1'), ('a', [('b', 'i1')])]"), "a/b")

    def test_the_listing(self):
        np.savez_compressed("listed.npz", f=sample("f2", (4000, 300), "F"), c=np.zeros(2, "c8"))
        self.assertEqual(dump("listed.npz").stdout.decode().splitlines(), [
            "listed.npz: NumPy .npz, 2 variables", "  f: float16[4000, 300], chunks [2048, 256], deflate",
            "  c: <c8[2], deflate; cannot be read: its elements ('<c8') are complex numbers, which Situ does not read"])

    def test_zip64(self):
        array = sample("<i4", (5000,))
        with unittest.mock.patch("zipfile.ZIP64_LIMIT", 100):
            np.savez_compressed("wide.npz", first=array, second=array[::-1])
        with open("wide.npz", "rb") as file:
            self.assertIn(b"PK\6\6", file.read())
        self.check("wide.npz", "second", array[::-1])

    def test_a_large_member_needs_room_only_when_it_is_read(self):
        array = np.arange(3 << 20, dtype="<i8") % 1000
        np.savez_compressed("large.npz", a=array)
        self.check("large.npz", "a", array)
        self.assertEqual(dump("large.npz", env={"TMPDIR": "missing"}).returncode, 0)
        self.refused("scratch file in missing", "large.npz", "a", env={"TMPDIR": "missing"})
        limited = subprocess.run(["sh", "-c", 'ulimit -f 100; exec "$0" large.npz a', DUMP], capture_output=True)
        self.assertIn(b"unpacks to 25165952 bytes", limited.stderr)

    def test_damaged_archives(self):
        member = npy_bytes(RANDOM.integers(0, 9, 5000))
        whole = zip_bytes({"a.npy": member})
        self.refused("checksum", restate(whole, 16, "<I", 1), "a")
        self.refused("corrupt", restate(whole, 20, "<I", 1000), "a")
        self.refused("corrupt", restate(whole, 24, "<I", len(member) + 1), "a")
        self.refused("corrupt", restate(zip_bytes({"a.npy": member + b"more"}), 24, "<I", len(member)), "a")
        self.refused("cut short", restate(whole, 24, "<I", len(member) - 1), "a")
        self.refused("encrypted", restate(whole, 8, "<H", 1), "a")
        self.refused("method 77", restate(whole, 10, "<H", 77), "a")
        self.refused("cut short", put("bad.npz", whole[:-30]), "a")
        for offset in range(200, len(whole) - 200, 97):
            self.refused("corrupt", put("bad.npz", whole[:offset] + bytes([whole[offset] ^ 4]) + whole[offset + 1:]), "a")

    def test_other_archives(self):
        self.refused("Zarr store in a ZIP", put("a.zip", zip_bytes({"t/.zarray": "{}", "t/0": ""})))
        self.refused("Zarr store in a ZIP", put("a.zip", zip_bytes({"zarr.json": "{}"})))
        self.refused("not a .npz file of arrays; it holds: a.csv", put("a.zip", zip_bytes({"a.csv": "1,2"})))
        self.check(put("a.zip", zip_bytes({"a": npy_bytes(np.arange(3))})), "a", np.arange(3))

    def test_bad_headers(self):
        self.refused("Python pickle", put("a.npy", pickle.dumps(1)))
        self.refused("Python objects", put("a.npy", npy_bytes(np.zeros(2, "i4,O"))), "f0")
        self.refused("cut short", put("a.npy", npy_bytes(sample(POINT, (9,)))[:-1]), "x")
        for cause, description in {
            "not a name, a type": "[('a',)]",
            "name of a field": "[(1, 'i1')]",
            "dimension of a field": "[('a', 'i1', (-1,))]",
            "records have more bytes": "[('a', 'i8', (65536, 65536))]",
            "limit of 64": "[('a', 'i1', (" + "1," * 64 + "))]",
            "nested deeper": "[('a', " * 20 + "'i1'" + ")]" * 20,
            "unknown type": "[('a', 'i1'), ('b', 'x9')]",
            "names of its fields": "[('" + "n" * 500000 + "', [" + "('a', 'i1')," * 99 + "])]",
        }.items():
            self.refused(cause, by_hand(description), "a")
        self.refused("2^62", by_hand("[('a', 'i1'), ('', 'V2000000000')]", f"({1 << 40},)"), "a")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    unittest.main(argv=sys.argv[:1])
