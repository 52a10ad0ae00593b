# The runtime as native code. It is not linked with the host's code: each cpu device loads a copy.
file(GLOB sources CONFIGURE_DEPENDS ../*.c ../interpreter/*.c)
add_library(cpu_runtime_parts OBJECT ${sources} context.c loop.c loop_calls.c loop_log.c loop_state.c platform.c)
target_include_directories(cpu_runtime_parts PRIVATE .)
target_compile_options(cpu_runtime_parts PRIVATE -O2 -g0 -fno-sanitize=all -fno-omit-frame-pointer
    -fno-asynchronous-unwind-tables -fno-stack-protector -fno-strict-aliasing -fno-math-errno -ffp-contract=off)

find_program(LLD ld.lld-19 REQUIRED)
set(image "${CMAKE_CURRENT_BINARY_DIR}/runtime.o")
add_custom_command(OUTPUT "${image}"
    COMMAND "${LLD}" -r -o "${image}" $<TARGET_OBJECTS:cpu_runtime_parts>
    DEPENDS cpu_runtime_parts $<TARGET_OBJECTS:cpu_runtime_parts>
    COMMAND_EXPAND_LISTS)

add_library(situ_cpu_runtime STATIC image.c)
target_compile_definitions(situ_cpu_runtime PRIVATE IMAGE_PATH="${image}")
set_source_files_properties(image.c PROPERTIES OBJECT_DEPENDS "${image}")
