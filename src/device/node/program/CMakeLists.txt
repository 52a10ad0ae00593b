pkg_check_modules(node_mpi REQUIRED IMPORTED_TARGET ompi-c)

# Hosts and nodes open this library only when they need MPI.
add_library(situ_mpi MODULE mpi.c)
target_link_libraries(situ_mpi PRIVATE PkgConfig::node_mpi Threads::Threads)
set_target_properties(situ_mpi PROPERTIES OUTPUT_NAME situ-mpi LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/situ")
install(TARGETS situ_mpi LIBRARY DESTINATION lib/situ)

add_library(situ_node STATIC findings.c forwarding.c parent.c relay.c server.c uplink.c)
target_link_libraries(situ_node PUBLIC situ_device)

add_executable(situ-node main.c)
target_link_libraries(situ-node PRIVATE situ_node)
set_target_properties(situ-node PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS situ-node DESTINATION bin)
