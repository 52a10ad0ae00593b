if(SITU_SANITIZE)
    return()
endif()

add_executable(netcdf3_describe describe.c)
target_link_libraries(netcdf3_describe PRIVATE situ_formats)
add_test(NAME formats/netcdf3 COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/netcdf3_files.py"
                                      $<TARGET_FILE:formats_dump> $<TARGET_FILE:netcdf3_describe>)
