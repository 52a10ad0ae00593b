pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
situ_module(device situ_formats situ_sim llvm PkgConfig::xxhash PkgConfig::zlib m ${CMAKE_DL_LIBS})
