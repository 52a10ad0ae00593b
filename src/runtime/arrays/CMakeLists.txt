situ_module(arrays situ_cache situ_core situ_formats PkgConfig::xxhash)
