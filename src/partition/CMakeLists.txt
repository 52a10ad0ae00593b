pkg_check_modules(isl REQUIRED IMPORTED_TARGET GLOBAL isl)
situ_module(partition situ_classfile PkgConfig::isl)
