"""Usage: values.py FORMATS_DUMP. What is read from Zarr equals what was written."""
import gzip
import json
import sys
import unittest

import numcodecs  # type: ignore
import numpy  # type: ignore
import xarray  # type: ignore
import zarr  # type: ignore

from stores import BIG, BYTE_CODECS, CRC32C, LITTLE, ZSTD, Case, codec, describe, describe_2, put, sample, shards

TYPES = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split()


class Version2(Case):
    def compare(self, array, chunks, **options):
        folder = self.fresh()
        self.check(folder, zarr.array(array, chunks=chunks, store=str(folder), **options)[...])

    def test_types_and_orders(self):
        for name in TYPES:
            self.compare(sample((7, 9, 40), "<" + name), (3, 4, 35))
            self.compare(sample((7, 9, 40), ">" + name), (3, 4, 35), order="F", dimension_separator="/")

    def test_compressors(self):
        bloscs = [numcodecs.Blosc(name, shuffle=i % 3) for i, name in enumerate(numcodecs.blosc.list_compressors())]
        for compressor in bloscs + [None, numcodecs.Zlib(), numcodecs.GZip(), numcodecs.Zstd(), numcodecs.LZ4(),
                                    numcodecs.BZ2(), numcodecs.LZMA(preset=1)]:
            self.compare(sample((50, 60), "i4"), (32, 32), compressor=compressor)

    def test_filters(self):
        for name in ("<i2", ">i4", "u1", "<u8", "<f4", ">f8"):
            for order in "CF":
                self.compare(sample((9, 8), name), (4, 5), order=order, filters=[numcodecs.Delta(name)])
        for filters in ([numcodecs.BitRound(5)], [numcodecs.Quantize(1, "<f4")], [numcodecs.Adler32()],
                        [numcodecs.Delta("<f4"), numcodecs.Shuffle(4), numcodecs.CRC32(), numcodecs.Zlib()]):
            self.compare(sample((9, 8), "<f4"), (4, 5), filters=filters)

    def test_scalar_and_empty(self):
        self.compare(numpy.array(2.5), ())
        self.compare(numpy.zeros((0, 3)), (1, 2))

    def test_absent_chunks(self):
        for name, fill in (("<f4", numpy.nan), (">f8", -numpy.inf), ("<f2", 0.1), (">i2", -2), ("b1", True),
                           ("<u8", 2**64 - 1), ("<i8", -2**63), ("<f4", 1e20)):
            folder = self.fresh()
            array = zarr.full(7, fill, chunks=3, dtype=name, store=str(folder))
            array[3] = 0
            self.check(folder, array[...])
        self.check(self.write_metadata(describe_2(fill_value=None)), numpy.zeros(4, "i2"))

    def test_gzip_in_members(self):
        folder, array = self.write_metadata(describe_2(compressor={"id": "gzip"})), sample(4)
        put(folder / "0", gzip.compress(array[:1].tobytes()) + gzip.compress(array[1:].tobytes()))
        self.check(folder, array)

    def test_xarray(self):
        folder = self.fresh()
        data = xarray.Dataset({"wind": (("time", "x"), sample((5, 6), "f4"), {"most": numpy.nan})}, {"x": range(6)})
        packing = {"chunks": (2, 6), "dtype": "i2", "scale_factor": 0.1, "_FillValue": -1}
        data.to_zarr(folder, encoding={"wind": packing})
        data.to_zarr(folder, group="a/b")
        self.assertEqual(self.listing(folder), [
            "a/b/wind: float32[time=5, x=6], chunks [5, 6], blosc", "a/b/x: int64[x=6], chunks [6], blosc",
            "wind: int16[time=5, x=6], chunks [2, 6], blosc, scaled", "x: int64[x=6], chunks [6], blosc"])
        self.check(folder, zarr.open(str(folder))["wind"][...], "wind")
        self.check(folder, data.wind.values, "/a/b/wind")
        self.check(folder / "a", data.wind.values, "b/wind")


class Version3(Case):
    def compare(self, array, *arguments, **changes):
        self.check(self.write(array, *arguments, **changes), array)

    def test_types(self):
        for name in TYPES:
            for order in (LITTLE, BIG):
                self.compare(sample((5, 7), name), (2, 4), [order, ZSTD])
        self.compare(sample(5, "i1"), [2], [codec("bytes")])

    def test_codecs(self):
        for step in BYTE_CODECS:
            self.compare(sample((9, 20)), (8, 16), [LITTLE, step])
            self.compare(sample((9, 20)), (8, 16), [LITTLE, step, ZSTD, CRC32C])
        self.compare(sample((9, 20)), (8, 16), [codec("numcodecs.delta", dtype="i2"), BIG])

    def test_transposes(self):
        for order in ([0, 1, 2, 3], [3, 2, 1, 0], [1, 2, 3, 0], [2, 0, 1, 3], [0, 3, 1, 2]):
            once = [codec("transpose", order=order)]
            self.compare(sample((3, 4, 5, 20)), (2, 3, 4, 18), once + [LITTLE])
            self.compare(sample((3, 4, 5, 20)), (2, 1, 4, 3), once + [codec("transpose", order=[1, 0, 3, 2]), BIG])

    def test_keys(self):
        for array, chunks in ((sample((3, 12)), (2, 1)), (numpy.array(7), ())):
            self.compare(array, chunks)
            for name, separator, key in (("default", ".", lambda place: ".".join(["c", *place])),
                                         ("v2", "/", lambda place: "/".join(place) or "0")):
                self.compare(array, chunks, key=key, chunk_key_encoding=codec(name, separator=separator))
            self.compare(array, chunks, key=lambda place: ".".join(place) or "0", chunk_key_encoding="v2")

    def test_shards(self):
        array = sample((13, 14, 9))
        array[:6, :8] = array[8:10, :4] = 5
        turn = codec("transpose", order=[2, 0, 1])
        for codecs in ([shards((2, 4, 3))], [shards((2, 4, 3), [BIG, ZSTD], [BIG], index_location="start")],
                       [shards((6, 8, 6), [LITTLE, CRC32C], index_location="start")],
                       [turn, shards((2, 3, 4), [turn, LITTLE, ZSTD], index_location="end")]):
            self.compare(array, (6, 8, 6), codecs, fill_value=5)
        self.compare(numpy.array(7), (), [shards(())])
        self.assertEqual(self.listing(self.write(array, (6, 8, 6), [shards((2, 4, 3), [LITTLE, ZSTD])],
                                                 dimension_names=["z", None, "x"])),
                         ["(its array): int16[z=13, 14, x=9], chunks [2, 4, 3], zstd, shards"])

    def test_fill_values(self):
        for name, fill, bits in (("f4", "NaN", 0x7FC00000), ("f4", "0x7fc00001", 0x7FC00001),
                                 ("f2", "-Infinity", 0xFC00),
                                 ("f2", 1, 0x3C00), ("f8", "Infinity", 0x7FF << 52), ("f8", numpy.nan, 0x7FF8 << 48),
                                 ("f4", -0.0, 1 << 31), ("f4", 2**64, 0x5F800000), ("i1", -128, 128), ("i4", 3.0, 3),
                                 ("u8", 2**64 - 2, 2**64 - 2), ("b1", True, 1)):
            array = numpy.full(5, bits, "u" + name[1]).view(name)
            self.check(self.write_metadata(describe(array, [3], [BIG], fill_value=fill)), array)

    def test_what_may_be_ignored(self):
        array = sample(4)
        folder = self.write(array, [4], storage_transformers=[], novelty={"must_understand": False})
        put(folder / "zarr.json", b"\xef\xbb\xbf" + (folder / "zarr.json").read_bytes())
        self.check(folder, array)

    def test_groups(self):
        array, group = sample(4), {"zarr_format": 3, "node_type": "group", "consolidated_metadata": None}
        folder = self.write_metadata(group)
        put(folder / "g/zarr.json", group)
        self.write(array, [2]).rename(folder / "g/é")
        for hidden in ("g/é/c/inside", "not_a_group/inside"):
            put(folder / hidden / "zarr.json", describe(array, [2]))
        (folder / "g/up").symlink_to("..")
        (folder / "itself").symlink_to("itself")
        (folder / "link").symlink_to("g/é")
        put(folder / "broken/zarr.json", json.dumps(group).encode()[:-1])
        self.assertEqual([line.split(":")[0] for line in self.listing(folder)], ["broken", "g/é", "link"])
        self.check(folder, array, "g/é")
        self.check(folder, array, "link")


unittest.main(argv=sys.argv[:1])
