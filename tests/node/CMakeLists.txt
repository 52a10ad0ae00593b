situ_tests(situ_node)
situ_threaded_tests(children_test devices_test)

if(SITU_SANITIZE)
    return()
endif()

situ_test_classes(*.java ../objects/Cases.java)

set(tests "${PROJECT_BINARY_DIR}/tests")
set(run $<TARGET_FILE:situ> run --count 4 -cp "${classes}:${tests}/objects/classes:${tests}/arrays/classes")
add_test(NAME node/runs COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh" "${PROJECT_BINARY_DIR}" "${classes}")
add_test(NAME node/round-trips COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/round_trips_test.sh" "${PROJECT_BINARY_DIR}" "${classes}")
add_test(NAME node/host-reads COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/host_reads_test.sh" "${PROJECT_BINARY_DIR}" "${classes}")
add_test(NAME node/mpi COMMAND "${PROJECT_SOURCE_DIR}/scripts/two-machines" "${CMAKE_CURRENT_SOURCE_DIR}/mpi_test.sh"
                               "${PROJECT_BINARY_DIR}" "${classes}")
set_tests_properties(node/mpi PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME node/objects COMMAND ${run} --device node Cases Values Failures Graphs Batches)
add_test(NAME node/arrays COMMAND "${PROJECT_SOURCE_DIR}/tests/arrays/with_files.sh" ${run} --device node
                                  Cases Shards Elements Fields NumpyFiles Writes)
add_test(NAME node/shards-on-dpus COMMAND ${run} Cases Shards)
set_tests_properties(node/runs node/round-trips node/host-reads node/mpi node/objects node/arrays node/shards-on-dpus PROPERTIES TIMEOUT 300)
