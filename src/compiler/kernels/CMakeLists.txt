situ_module(kernels situ_nests situ_engine situ_methods PkgConfig::xxhash)
