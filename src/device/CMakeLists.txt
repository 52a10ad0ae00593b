pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
situ_module(device situ_formats situ_sim llvm PkgConfig::xxhash PkgConfig::zlib PkgConfig::zstd m ${CMAKE_DL_LIBS})
