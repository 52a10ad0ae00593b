# The program that loads libhdf5.
pkg_check_modules(hdf5 REQUIRED IMPORTED_TARGET hdf5-serial)
pkg_check_modules(lzf REQUIRED IMPORTED_TARGET liblzf)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(situ-hdf5 ${sources})
target_link_libraries(situ-hdf5 PRIVATE situ_formats PkgConfig::hdf5 PkgConfig::lzf)
target_link_options(situ-hdf5 PRIVATE LINKER:--as-needed)
set_target_properties(situ-hdf5 PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/situ"
                                           SKIP_BUILD_RPATH ON)
install(TARGETS situ-hdf5 DESTINATION lib/situ)
