pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
situ_module(arrays situ_cache situ_core PkgConfig::libzip PkgConfig::xxhash)
