# The tests of Zarr compare each compressor with numcodecs, and fuzz chains of codecs.
situ_tests(situ_formats z)
