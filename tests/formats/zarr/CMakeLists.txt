situ_tests(situ_formats Threads::Threads)
situ_threaded_tests(dataset_test)

foreach(name values bad_input)
    add_test(NAME zarr/${name} COMMAND /usr/bin/python3 -B ${name}.py $<TARGET_FILE:formats_dump>
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()

# For a longer run, give fuzz.py other options, such as -max_total_time=600.
add_executable(zarr_fuzz EXCLUDE_FROM_ALL fuzz/array_fuzz.c)
target_link_libraries(zarr_fuzz PRIVATE situ_formats)
if(SITU_SANITIZE STREQUAL address)
    set_target_properties(zarr_fuzz PROPERTIES EXCLUDE_FROM_ALL OFF)
    target_compile_options(situ_formats PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(zarr_fuzz PRIVATE -fsanitize=fuzzer)
    add_test(NAME fuzz/zarr COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py" $<TARGET_FILE:zarr_fuzz>
                                    -seed=1 -runs=4000)
    set_tests_properties(fuzz/zarr PROPERTIES LABELS sanitized)
endif()
