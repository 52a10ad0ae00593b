situ_module(ir situ_base situ_math_bitcode llvm Threads::Threads PkgConfig::xxhash ${CMAKE_DL_LIBS})
