pkg_check_modules(openmpi REQUIRED IMPORTED_TARGET GLOBAL ompi-c)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(situ_pgas SHARED ${sources})
target_include_directories(situ_pgas PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(situ_pgas PUBLIC PkgConfig::openmpi PRIVATE situ_cache Threads::Threads)
set_target_properties(situ_pgas PROPERTIES OUTPUT_NAME situ-pgas SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# The build folder has the layout of an installation, so one relocatable .pc file serves both.
configure_file(situ-pgas.pc.in "${PROJECT_BINARY_DIR}/lib/pkgconfig/situ-pgas.pc" @ONLY)
configure_file("${PROJECT_SOURCE_DIR}/include/situ/pgas.h" "${PROJECT_BINARY_DIR}/include/situ/pgas.h" COPYONLY)
install(TARGETS situ_pgas LIBRARY DESTINATION lib)
install(FILES "${PROJECT_SOURCE_DIR}/include/situ/pgas.h" DESTINATION include/situ)
install(FILES "${PROJECT_BINARY_DIR}/lib/pkgconfig/situ-pgas.pc" DESTINATION lib/pkgconfig)
