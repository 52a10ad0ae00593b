situ_module(kernels situ_partition situ_engine situ_compiler PkgConfig::xxhash)
