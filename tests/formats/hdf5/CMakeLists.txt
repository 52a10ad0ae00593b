add_dependencies(formats_dump situ-hdf5)
