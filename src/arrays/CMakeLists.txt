pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
situ_module(arrays situ_cache situ_objects PkgConfig::minizip)
