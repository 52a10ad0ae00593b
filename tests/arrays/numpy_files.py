"""Usage: numpy_files.py write|check FOLDER. NumPy writes the files of NumpyFiles.java, and checks what it wrote."""
import os
import pickle
import struct
import sys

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
        assert (np.load(f"table-{name}.npy", max_header_size=1 << 20) == TABLE).all()
    by_hand("huge-header.npy", plain.ljust(1 << 20) + "\n", 2)
    by_hand("version4.npy", plain, 4)


def write_foreign():
    for name, code in {"half": "f2", "complex": "c8", "date": "M8[ns]", "text": "U3", "record": "i4,f8"}.items():
        np.save(name + ".npy", np.zeros(3, code))
    np.save("objects.npy", np.array([{}, None]))
    put("pickle.npy", pickle.dumps(TABLE))
    np.savez_compressed("compressed.npz", x=TABLE)
    put("cut.npy", open("table-v1.npy", "rb").read()[:-1])
    put("cut-header.npy", open("table-v1.npy", "rb").read()[:40])
    put("cut.npz", open("members.npz", "rb").read()[:-30])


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
{"write": write, "check": check}[sys.argv[1]]()
