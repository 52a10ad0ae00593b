situ_module(kernels situ_nests situ_ir situ_codegen PkgConfig::xxhash)
