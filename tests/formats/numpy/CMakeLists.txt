situ_tests(situ_formats)
situ_threaded_tests(unpacked_test)

if(SITU_SANITIZE)
    return()
endif()

add_test(NAME formats/numpy COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/numpy_datasets.py"
                                    $<TARGET_FILE:formats_dump>)
