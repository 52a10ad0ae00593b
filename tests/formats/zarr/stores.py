"""Writes Zarr 3 as its specification says, since Debian's zarr cannot, and reads stores with formats_dump."""
import itertools
import json
import pathlib
import struct
import subprocess
import sys
import tempfile
import unittest

import numcodecs  # type: ignore
import numpy  # type: ignore

ABSENT = 2**64 - 1


def codec(name, **configuration):
    return {"name": name, "configuration": configuration}


LITTLE, BIG = codec("bytes", endian="little"), codec("bytes", endian="big")
CRC32C, ZSTD = codec("crc32c"), codec("zstd", level=1)
BYTE_CODECS = [ZSTD, CRC32C, codec("gzip", level=1), codec("blosc", cname="lz4")] + [
    codec("numcodecs." + name) for name in ("zlib", "lz4", "bz2", "crc32", "adler32", "fletcher32")
] + [codec("numcodecs.lzma", preset=0), codec("numcodecs.shuffle", elementsize=2)]


def shards(chunks, codecs=(LITTLE,), index=(LITTLE, CRC32C), **more):
    return codec("sharding_indexed", chunk_shape=chunks, codecs=codecs, index_codecs=index, **more)


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


def fletcher32(data):
    sums = list(itertools.accumulate(struct.unpack(f">{(len(data) + 1) // 2}H", data + bytes(len(data) % 2))))
    return sum((total and (total - 1) % 65535 + 1) << shift for total, shift in ((sums[-1], 0), (sum(sums), 16)))


def pieces(array, shape, fill):
    """Each place, with its whole chunk, or with None if that has only the fill value."""
    for place in numpy.ndindex(*(-(-size // step) for size, step in zip(array.shape, shape))):
        part = array[tuple(slice(i * step, (i + 1) * step) for i, step in zip(place, shape))]
        whole = numpy.full(shape, fill, array.dtype)
        whole[tuple(map(slice, part.shape))] = part
        yield place, None if (whole == fill).all() else whole


def encode_shard(array, settings, fill):
    index = numpy.full([size // step for size, step in zip(array.shape, settings["chunk_shape"])] + [2], ABSENT, "u8")
    is_first = settings.get("index_location") == "start"
    start, body = len(encode(index, settings["index_codecs"])) * is_first, b""
    for place, chunk in reversed(list(pieces(array, settings["chunk_shape"], fill))):
        if chunk is not None:
            data = encode(chunk, settings["codecs"], fill)
            index[place] = start + len(body), len(data)
            body += data
    stored = encode(index, settings["index_codecs"])
    return stored + body if is_first else body + stored


def encode(data, codecs, fill=0):
    for step in codecs:
        name, settings = step["name"].removeprefix("numcodecs."), step["configuration"]
        if name == "transpose":
            data = data.transpose(settings["order"])
        elif name == "bytes":
            data = data.astype(data.dtype.newbyteorder(">" if settings.get("endian") == "big" else "<")).tobytes()
        elif name == "sharding_indexed":
            data = encode_shard(data, settings, fill)
        elif name in ("crc32c", "fletcher32"):
            data += struct.pack("<I", (crc32c if name == "crc32c" else fletcher32)(data))
        elif name == "delta":
            data = numcodecs.Delta(**settings).encode(data).reshape(data.shape)
        else:
            data = bytes(numcodecs.get_codec({"id": name, **settings}).encode(data))
    return data


def describe(array, chunks, codecs=(LITTLE,), **changes):
    return {"zarr_format": 3, "node_type": "array", "shape": array.shape, "data_type": array.dtype.name,
            "chunk_grid": codec("regular", chunk_shape=chunks), "chunk_key_encoding": codec("default"),
            "fill_value": 0, "codecs": codecs, **changes}


def describe_2(**changes):
    return {"zarr_format": 2, "shape": [4], "chunks": [4], "dtype": "<i2", "order": "C", "fill_value": 0,
            "filters": None, "compressor": None, **changes}


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())


def sample(shape, dtype="int16"):
    return numpy.asarray(numpy.random.default_rng(1).uniform(-100, 100, shape)).astype(dtype)


class Case(unittest.TestCase):
    def setUp(self):
        self.root = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.numbers = itertools.count()

    def fresh(self):
        return self.root / str(next(self.numbers))

    def write_metadata(self, metadata):
        folder = self.fresh()
        put(folder / (".zarray" if "dtype" in metadata else "zarr.json"), metadata)
        return folder

    def write(self, array, chunks, codecs=(LITTLE,), key=lambda place: "/".join(["c", *place]), **changes):
        metadata = describe(array, chunks, codecs, **changes)
        folder = self.write_metadata(metadata)
        for place, chunk in pieces(array, chunks, metadata["fill_value"]):
            if chunk is not None:
                put(folder / key([str(i) for i in place]), encode(chunk, codecs, metadata["fill_value"]))
        return folder

    def dump(self, *arguments):
        return subprocess.run([sys.argv[1], *arguments], capture_output=True, timeout=120)

    def listing(self, folder):
        done = self.dump(folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        return [line.strip() for line in done.stdout.decode().splitlines()[1:]]

    def check(self, folder, expected, name=""):
        done = self.dump(folder, name)
        self.assertEqual(done.returncode, 0, done.stderr)
        header, data = done.stdout.split(b"\n", 1)
        dtype, *shape = header.decode().split()
        found = numpy.frombuffer(data, dtype).reshape([int(size) for size in shape])
        self.assertEqual((found.dtype.name, found.shape), (expected.dtype.name, expected.shape))
        self.assertEqual(found.astype(expected.dtype).tobytes(), expected.tobytes())

    def refuse(self, folder, pattern, name=""):
        done = self.dump(folder, name)
        self.assertEqual(done.returncode, 1, pattern)
        self.assertRegex(done.stderr.decode(), pattern)
