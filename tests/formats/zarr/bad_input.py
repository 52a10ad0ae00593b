"""Usage: bad_input.py FORMATS_DUMP. Each broken or unsupported store gets an error that names the cause."""
import os
import struct
import sys
import unittest

from stores import (ABSENT, BYTE_CODECS, CRC32C, LITTLE, ZSTD, Case, codec, describe, describe_2, encode, put, sample,
                    shards)

ARRAY = sample(64)
GROUP = {"zarr_format": 3, "node_type": "group"}
DELTA, TURN = codec("numcodecs.delta", dtype="<i2"), codec("transpose", order=[0])


class Metadata(Case):
    def refuse_3(self, pattern, chunks=(8,), **changes):
        self.refuse(self.write_metadata(describe(ARRAY, chunks, **changes)), pattern)

    def refuse_2(self, pattern, **changes):
        self.refuse(self.write_metadata(describe_2(**changes)), pattern)

    def test_features_are_refused_by_name(self):
        for dtype, name in (("<c8", "complex"), ("<M8[s]", "datetime64"), ("<U3", "string"), ("|O", "string or object"),
                            ([["a", "<i2"]], "structured"), ("<f16", "<f16"), ("|i2", r"\|i2")):
            self.refuse_2(f"the type '{name}' is not supported", dtype=dtype)
        self.refuse_2("codec 'zfpy' is not supported", compressor={"id": "zfpy"})
        self.refuse_2("codec 'fixedscaleoffset'", filters=[{"id": "fixedscaleoffset"}])
        self.refuse_2("'delta'.* change of type", filters=[{"id": "delta", "dtype": "<i2", "astype": "|i1"}])
        self.refuse_2("'delta'.* after another", filters=[{"id": "shuffle"}, {"id": "delta", "dtype": "<i2"}])
        self.refuse_2("'lzma'.* format", compressor={"id": "lzma", "format": 3})
        self.refuse_2("'crc32'.* location", compressor={"id": "crc32", "location": "end"})
        self.refuse_3("type 'numpy.datetime64'", data_type=codec("numpy.datetime64", unit="s"))
        self.refuse_3("extension 'novelty'", novelty={"must_understand": True})
        self.refuse_3("storage transformer 'manifest'", storage_transformers=[codec("manifest")])
        self.refuse_3("chunk grid 'rectilinear'", chunk_grid=codec("rectilinear"))
        self.refuse_3("chunk key encoding 'fanout'", chunk_key_encoding=codec("fanout"))
        self.refuse_3("_FillValue", data_type="float32", attributes={"_FillValue": "none"})
        for pattern, codecs in (("codec 'blosc2'", [LITTLE, "blosc2"]), ("codec 'cast_value'", ["cast_value", LITTLE]),
                                ("nested shards", [shards([4], [shards([2])])]),
                                ("'zstd'.* whole shards", [shards([4]), ZSTD]),
                                ("'zstd'.* index", [shards([4], index=[LITTLE, ZSTD])]),
                                ("'zstd'.* before 'bytes'", [ZSTD, LITTLE]), ("after delta", [DELTA, TURN, LITTLE]),
                                ("after delta", [DELTA, shards([4])])):
            self.refuse_3(pattern, codecs=codecs)
        self.refuse(self.write_metadata({**GROUP, "novelty": 1}), "extension 'novelty'")

    def test_a_refused_array_is_still_listed(self):
        self.assertEqual(self.listing(self.write_metadata(describe_2(compressor={"id": "zfpy"}))),
                         ["(its array): int16[4], zfpy; cannot be read: the codec 'zfpy' is not supported"])

    def test_invalid_members(self):
        for key in ("zarr_format", "node_type", "shape", "data_type", "chunk_grid", "chunk_key_encoding", "fill_value",
                    "codecs"):
            metadata = describe(ARRAY, [8])
            del metadata[key]
            self.refuse(self.write_metadata(metadata), f"zarr.json: .*'{key}'")
        for key, values in (("shape", ([-1], [1.5], "4")), ("chunks", ([], [2, 2], None)), ("order", ("K", None)),
                            ("fill_value", (32768, -32769, 0.5, "NaN", 2**70)), ("filters", ({},)),
                            ("zarr_format", (1,))):
            for value in values:
                self.refuse_2(f".zarray: .*'{key}'", **{key: value})
        self.refuse_2("separator", dimension_separator="/../")
        self.refuse_2("dimension of 0", chunks=[0])
        self.refuse_3("'fill_value'", data_type="float16", fill_value="0x12345")
        self.refuse_3("'endian'", codecs=["bytes"])
        self.refuse_3("'order'", codecs=[codec("transpose", order=[1]), LITTLE])
        self.refuse_3("'order'", (2, 2), shape=[2, 2], codecs=[codec("transpose", order=[1, 1]), LITTLE])
        self.refuse_3("does not divide", codecs=[shards([3])])
        self.refuse_3("'index_location'", codecs=[shards([4], index_location="middle")])

    def test_limits(self):
        self.refuse_2("limit is 1073741824", chunks=[2**40])
        self.refuse_2(r"2\^62", shape=[2**64 - 1])
        self.refuse_2("limit of 64", shape=[1] * 65, chunks=[1] * 65)
        self.refuse_2("limit of 16", filters=[{"id": "zlib"}] * 17)
        self.refuse_3("limit of 4194304", [2**63], codecs=[shards([1])])
        folder = self.write_metadata(GROUP)
        for depth in range(1, 66):
            put(folder.joinpath(*["g"] * depth, "zarr.json"), GROUP)
        self.refuse(folder, "groups nest deeper than the limit of 64", "x")
        put(folder / "zarr.json", b"[" * 100000)
        self.refuse(folder, "JSON nests deeper than the limit of 100")
        os.truncate(folder / "zarr.json", 2**32)
        self.refuse(folder, "limit for metadata")

    def test_broken_json(self):
        folder = self.write_metadata(describe_2())
        for text in (b"", b"{", b'{"a": "\\', b"[]", b'{"a": nan}', b"{NaN: 1}", b"\xff\xfe{\0}\0"):
            put(folder / ".zattrs", text)
            self.refuse(folder, ".zattrs: it is not .*JSON")

    def test_names(self):
        folder = self.write_metadata(GROUP)
        outside = self.write(ARRAY, [8])
        self.write(ARRAY, [8]).rename(folder / "a")
        for name in ("b", "", "a/c", "a/zarr.json", f"../{outside.name}", f"/{outside}", "a/../a", "./a", "x" * 5000):
            self.refuse(folder, "no variable .*; it has a$", name)
        self.refuse(self.root, "not one of Zarr")


class Chunks(Case):
    def test_cut_corrupt_and_of_other_sizes(self):
        for codecs in [[LITTLE]] + [[LITTLE, step] for step in BYTE_CODECS]:
            folder, data = self.write(ARRAY, [64], codecs), encode(ARRAY, codecs)
            for wrong in (b"", data[:-1], encode(ARRAY[:-1], codecs), encode(ARRAY.repeat(2), codecs)):
                put(folder / "c/0", wrong)
                self.refuse(folder, "chunk c/0: .*(cut short|corrupt|too long)")

    def test_checksums(self):
        for name in ("crc32c", "numcodecs.crc32", "numcodecs.adler32", "numcodecs.fletcher32"):
            folder = self.write(ARRAY, [64], [LITTLE, codec(name)])
            data = bytearray((folder / "c/0").read_bytes())
            data[9] ^= 4
            put(folder / "c/0", bytes(data))
            self.refuse(folder, "chunk c/0: .*checksum is wrong")

    def test_huge_claims(self):
        for step, offset in ((codec("blosc"), 4), (codec("numcodecs.lz4"), 0)):
            folder = self.write(ARRAY, [64], [LITTLE, step])
            data = bytearray((folder / "c/0").read_bytes())
            struct.pack_into("<I", data, offset, 2**31 - 100)
            put(folder / "c/0", bytes(data))
            self.refuse(folder, "holds more than a chunk")
        os.truncate(folder / "c/0", 2**32)
        self.refuse(folder, "stores 4294967296 bytes for a chunk of 128")

    def test_only_a_missing_file_is_absent(self):
        pipe, inner, loop, link = (self.write_metadata(describe_2()) / "0" for _ in range(4))
        os.mkfifo(pipe)
        inner.mkdir()
        loop.symlink_to("0")
        link.symlink_to("gone")
        for path, pattern in ((pipe, "not a regular file"), (inner, "not a regular file"), (loop, "cannot open it"),
                              (link, "link to a file that is missing")):
            self.refuse(path.parent, "chunk 0: .*" + pattern)
        folder = self.write_metadata(describe(ARRAY, [8]))
        put(folder / "c", b"")
        self.refuse(folder, "chunk c/0: cannot open it")
        os.mkfifo(self.root / "zarr.json")
        self.refuse(self.root, "zarr.json: it is not a regular file")

    def test_shards(self):
        folder = self.write(ARRAY, [64], [shards([32])])
        data = (folder / "c/0").read_bytes()
        for wrong, pattern in ((b"", "cut short"), (data[:-1], "index: .*checksum is wrong")):
            put(folder / "c/0", wrong)
            self.refuse(folder, "shard c/0: .*" + pattern)
        for entry in ((65, 64), (0, 2**62), (ABSENT, 64), (0, ABSENT), (2**63, 2**63), (0, 0)):
            put(folder / "c/0", data[:128] + encode(struct.pack("<4Q", 64, 64, *entry), [CRC32C]))
            self.refuse(folder, "shard c/0: it is cut short")


unittest.main(argv=sys.argv[:1])
