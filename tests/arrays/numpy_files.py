"""Usage: numpy_files.py write|large|check FOLDER.

NumPy writes the files of NumpyFiles.java or of LargeArchives.java, or checks what the first wrote.
"""
import io
import os
import pickle
import struct
import sys
import time
import warnings
import zipfile

import numpy as np

TYPES = ["b1", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"]
JAVA_TYPES = {"byte": "i1", "short": "i2", "int": "i4", "long": "i8", "float": "f4", "double": "f8"}
TABLE = np.arange(35, dtype="<i4").reshape(5, 7)


def sample(code):
    """Every integer type has values with its top bit set."""
    values = np.arange(3000) * 37 - 1500
    return (values % 3 == 0 if code[1] == "b" else values).astype(code)


def put(name, data):
    with open(name, "wb") as file:
        file.write(data)


def by_hand(name, header, version=1):
    length = struct.pack("<H" if version == 1 else "<I", len(header))
    put(name, b"\x93NUMPY" + bytes([version, 0]) + length + header.encode() + TABLE.tobytes())


def write_tables():
    for version in 1, 2, 3:
        with open(f"table-v{version}.npy", "wb") as file:
            np.lib.format.write_array(file, TABLE, (version, 0))
    np.save("table-fortran.npy", np.asfortranarray(TABLE))
    np.save("table-fortran-big.npy", np.asfortranarray(TABLE.astype(">u2")))
    np.save("table-é 表.npy", TABLE)
    np.savez("table-only.npz", TABLE)
    plain = "{'descr': '<i4', 'fortran_order': False, 'shape': (5, 7), }"
    by_hand("table-python2.npy", "{'descr': '<i4', 'fortran_order': False, 'shape': (5L, 7L), }".ljust(69) + "\n")
    by_hand("table-reordered.npy", '{"shape":(5,7,),"fortran_order":False,"descr":"=i4"}\n')
    by_hand("table-long-header.npy", plain.ljust(70000) + "\n", 2)
    for name in "python2", "reordered", "long-header":
        table = np.load(f"table-{name}.npy", max_header_size=1 << 20)  # type: ignore[call-arg]
        assert (table == TABLE).all()
    by_hand("huge-header.npy", plain.ljust(1 << 20) + "\n", 2)
    by_hand("version4.npy", plain, 4)


def write_decoded():
    np.save("half.npy", TABLE.astype(">f2") / np.float16(4))
    records = np.zeros(TABLE.shape, [("flag", "?"), ("count", ">i4"), ("label", "U2")])
    records["count"] = TABLE
    np.save("record.npy", np.asfortranarray(records))
    np.savez("records.npz", r=records)
    np.savez_compressed("compressed.npz", x=TABLE)
    with zipfile.ZipFile("zarr.zip", "w") as archive:
        archive.writestr("zarr.json", "{}")


def write_foreign():
    for name, code in {"complex": "c8", "date": "M8[ns]", "text": "U3"}.items():
        np.save(name + ".npy", np.zeros(3, code))
    np.save("objects.npy", np.array([{}, None]))
    put("pickle.npy", pickle.dumps(TABLE))
    put("cut.npy", open("table-v1.npy", "rb").read()[:-1])
    put("cut-header.npy", open("table-v1.npy", "rb").read()[:40])
    put("cut.npz", open("members.npz", "rb").read()[:-30])


def add_member(archive, name, value):
    with archive.open(name, "w") as member:
        np.save(member, np.array([value], "<i4"))


def write_names():
    warnings.simplefilter("ignore")  # zipfile remarks on a name that comes twice
    with zipfile.ZipFile("names.npz", "w") as archive:
        for value, name in enumerate(["twice.npy", "both", "both.npy", "x.npy.npy", "a/é😀.npy", "n" * 2000, "twice.npy"]):
            add_member(archive, name, value)
    with np.load("names.npz") as read:
        keys = ["both", "both.npy", "x.npy", "a/é😀", "n" * 2000, "twice"]
        assert [read[key][0] for key in keys] == [1, 2, 3, 4, 5, 6] and "x" not in read.files
    with zipfile.ZipFile("replaced.npz", "w") as archive:
        for value in 1, 2:
            add_member(archive, "only.npy", value)


class Holes(io.FileIO):
    """Writes nothing for a block of zeros."""

    def write(self, block):
        if len(block) < 4096 or block != bytes(len(block)):
            return super().write(block)
        self.seek(len(block), io.SEEK_CUR)
        return len(block)


def write_large_archives():
    first = io.BytesIO()
    np.save(first, np.zeros(1, "<i4"))
    with zipfile.ZipFile("many.npz", "w") as archive:
        for number in range(70_000):
            archive.writestr(f"{number}.npy", first.getvalue()[:-4] + struct.pack("<i", number))
    with Holes("large.npz", "w") as file, zipfile.ZipFile(file, "w") as archive:
        for gibibytes in 2, 4:
            with archive.open(f"over-{gibibytes}.npy", "w", force_zip64=True) as member:
                header = {"descr": "|i1", "fortran_order": False, "shape": ((gibibytes << 30) + 8,)}
                np.lib.format.write_array_header_1_0(member, header)
                for block in [bytes(1 << 20)] * (gibibytes << 10) + [b"\7" * 8]:
                    member.write(block)
            with archive.open(f"after-over-{gibibytes}.npy", "w") as member:
                np.save(member, TABLE)
    time.sleep(max(0, os.stat("many.npz").st_ctime + 3 - time.time()))  # until Situ trusts the file's time


def write():
    for code in TYPES:
        np.save(f"little-{code}.npy", sample("<" + code))
        np.save(f"big-{code}.npy", sample(">" + code))
    np.save("scalar.npy", np.float64(2.5))
    np.save("empty.npy", np.zeros((0, 3), "<f4"))
    np.save("transposed.npy", np.arange(120).reshape(2, 3, 4, 5).T)
    np.save("changed.npy", np.asfortranarray(TABLE.astype(">u2")))
    np.save("narrow-written.npy", np.zeros(100, ">u2"))
    np.savez("members.npz", odd=sample("i1")[:3], x=sample("<f8"), table=TABLE)
    TABLE.tofile("table.raw")
    write_tables()
    write_names()
    write_decoded()
    write_foreign()


def check():
    for name, code in JAVA_TYPES.items():
        created = np.load(f"created-{name}.npy")
        assert created.dtype == code and created.tolist() == [[0, 0, -5], [7, 0, 0]], name
    assert np.load("created-scalar.npy").shape == () and np.load("created-empty.npy").shape == (0, 2)
    changed, expected = np.load("changed.npy"), TABLE.copy()
    expected[1, 2] = 65535
    assert changed.dtype == ">u2" and (changed == expected).all()
    assert np.load("narrow-written.npy").tolist() == list(range(65435, 65535))
    assert np.load("unclosed.npy").tolist() == [1, 2, 3]
    assert np.load("by-a-loop.npy").tolist() == [3 * i for i in range(1003)]


os.chdir(sys.argv[2])
{"write": write, "large": write_large_archives, "check": check}[sys.argv[1]]()
