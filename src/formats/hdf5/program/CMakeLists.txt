# The program that loads libhdf5.
add_custom_target(situ-hdf5)
