# The stand-in has a folder of its own, so that no loader or compiler finds it in place of the vendor's library.
set(home "${PROJECT_BINARY_DIR}/lib/situ/libdpu")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(situ_libdpu SHARED ${sources})
target_link_libraries(situ_libdpu PRIVATE situ_sim)
set_target_properties(situ_libdpu PROPERTIES OUTPUT_NAME dpu LIBRARY_OUTPUT_DIRECTORY "${home}/lib")

configure_file(include/dpu.h "${home}/include/dpu.h" COPYONLY)
configure_file(include/dpu_log.h "${home}/include/dpu_log.h" COPYONLY)
configure_file(dpu.pc.in "${home}/lib/pkgconfig/dpu.pc" @ONLY)
configure_file(dpu-pkg-config.sh "${home}/bin/dpu-pkg-config" COPYONLY)

install(TARGETS situ_libdpu DESTINATION lib/situ/libdpu/lib)
install(DIRECTORY "${home}" DESTINATION lib/situ USE_SOURCE_PERMISSIONS PATTERN "*.so" EXCLUDE)
