situ_module(device situ_sim llvm PkgConfig::xxhash m ${CMAKE_DL_LIBS})
