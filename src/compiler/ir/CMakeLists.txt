situ_module(ir situ_base situ_math_images llvm Threads::Threads PkgConfig::xxhash ${CMAKE_DL_LIBS})
