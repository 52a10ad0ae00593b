add_subdirectory(kernels)
add_subdirectory(pgas)
add_subdirectory(sim)
