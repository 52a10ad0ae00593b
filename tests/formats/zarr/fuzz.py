"""Usage: fuzz.py HARNESS [LIBFUZZER_OPTION...]. Fuzzes from fresh seeds, and leaves an input that fails here."""
import json
import pathlib
import subprocess
import sys
import tempfile

from stores import BIG, BYTE_CODECS, LITTLE, ZSTD, codec, describe, describe_2, encode, put, sample, shards

ARRAY, TURN = sample((4, 6), "f4").round(-2) + 1, codec("transpose", order=[1, 0])
ATTRIBUTES = {"_FillValue": "AAAAAAAA+H8=", "a": [2**64 - 1, 1], "b": {"c": [float("nan"), "\0"]}, "d": ["e"],
              "f": True}


def seeds():
    for codecs in [[LITTLE, step] for step in BYTE_CODECS] + [
            [LITTLE, codec("numcodecs.fletcher32"), codec("numcodecs.shuffle", elementsize=4), codec("numcodecs.zlib")],
            [codec("numcodecs.delta", dtype="<f4"), BIG], [shards([2, 3], [TURN, LITTLE, ZSTD])],
            [TURN, shards([3, 2], index=[BIG], index_location="start")]]:
        yield describe(ARRAY, ARRAY.shape, codecs), encode(ARRAY, codecs)
    yield describe(ARRAY, [1, 1], fill_value="0x7fc00000", attributes=ATTRIBUTES, dimension_names=["y", None]), b"1234"
    yield describe_2(shape=[4, 3, 2], chunks=[4, 3, 2], dtype=">u4", order="F", attributes=ATTRIBUTES,
                     filters=[{"id": "delta", "dtype": ">u4"}, {"id": "shuffle", "elementsize": 8}]), ARRAY.tobytes()


with tempfile.TemporaryDirectory() as corpus:
    for number, (metadata, stored) in enumerate(seeds()):
        put(pathlib.Path(corpus, str(number)), json.dumps(metadata).encode() + b"\0" + stored)
    sys.exit(subprocess.call([sys.argv[1], "-timeout=20", "-verbosity=0", "-print_funcs=0", "-print_final_stats=1",
                              *sys.argv[2:], corpus]))
