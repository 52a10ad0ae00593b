pkg_check_modules(hdf5 REQUIRED IMPORTED_TARGET hdf5-serial)
add_executable(hdf5_children_test children_test.c)
target_link_libraries(hdf5_children_test PRIVATE situ_formats PkgConfig::cmocka PkgConfig::hdf5)
add_dependencies(hdf5_children_test situ-hdf5)
add_test(NAME hdf5/children_test COMMAND hdf5_children_test)
set_tests_properties(hdf5/children_test PROPERTIES LABELS unit)
situ_threaded_tests(children_test)

add_dependencies(formats_dump situ-hdf5)
if(SITU_SANITIZE)
    return()
endif()

add_executable(hdf5_describe describe.c)
target_link_libraries(hdf5_describe PRIVATE situ_formats)
add_dependencies(hdf5_describe situ-hdf5)
add_test(NAME formats/hdf5 COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/hdf5_files.py"
                                   $<TARGET_FILE:formats_dump> $<TARGET_FILE:hdf5_describe>)
