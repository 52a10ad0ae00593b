situ_tests(situ_sim)

target_compile_definitions(sim_command_test PRIVATE SITU_COMMAND="$<TARGET_FILE:situ>")
add_dependencies(sim_command_test situ)

target_link_libraries(sim_libdpu_test PRIVATE situ_libdpu)

target_link_libraries(sim_devices_test PRIVATE situ_device)
target_compile_definitions(sim_devices_test PRIVATE SITU_STAND_IN="$<TARGET_FILE:situ_libdpu>")
add_dependencies(sim_devices_test situ_libdpu)
situ_threaded_tests(system_test devices_test)
