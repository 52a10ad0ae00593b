pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
situ_module(formats situ_base PkgConfig::jansson PkgConfig::libzip PkgConfig::xxhash m ${CMAKE_DL_LIBS})
