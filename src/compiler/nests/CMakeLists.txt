pkg_check_modules(isl REQUIRED IMPORTED_TARGET GLOBAL isl)
situ_module(nests situ_analysis PkgConfig::isl)
