# The runtime as host code, so that the sanitizers see it, on a platform with a DPU's rules.
file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/vm/*.c")
add_library(checked_runtime STATIC ${sources} platform/platform.c)
target_include_directories(checked_runtime PUBLIC platform)
target_compile_options(checked_runtime PUBLIC -fno-strict-aliasing)
target_link_libraries(checked_runtime PUBLIC Threads::Threads)
situ_tests(checked_runtime)
situ_threaded_tests(batch_test)
