file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(situ ${sources})
target_link_libraries(situ PRIVATE situ_base situ_device situ_formats situ_sim PkgConfig::jansson)
# Of the devices it has only the ssh login, and should not load LLVM.
target_link_options(situ PRIVATE -Wl,--as-needed)
set_target_properties(situ PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS situ DESTINATION bin)
