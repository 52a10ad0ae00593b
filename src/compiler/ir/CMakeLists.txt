situ_module(ir situ_base llvm Threads::Threads PkgConfig::xxhash ${CMAKE_DL_LIBS})
