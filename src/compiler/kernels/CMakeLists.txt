situ_module(kernels situ_nests situ_ir PkgConfig::xxhash)
