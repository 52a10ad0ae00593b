situ_module(device situ_sim llvm m ${CMAKE_DL_LIBS})
