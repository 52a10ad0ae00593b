situ_module(requests situ_marshal PkgConfig::xxhash)
