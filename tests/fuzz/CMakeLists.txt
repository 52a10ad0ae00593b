# libFuzzer harnesses, built under ASan. Each test is a short run from a fixed seed; see run.sh for longer ones.
add_executable(fuzz_seeds EXCLUDE_FROM_ALL seeds.c)
target_link_libraries(fuzz_seeds PRIVATE situ_isa situ_device)

# fuzz(NAME RUNS LIBRARY...): NAME_fuzz.c, guided by the coverage of the first library.
function(fuzz name runs covered)
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}_fuzz.c)
    target_link_libraries(fuzz_${name} PRIVATE ${covered} ${ARGN})
    if(NOT SITU_SANITIZE STREQUAL address)
        return()
    endif()
    set_target_properties(fuzz_${name} fuzz_seeds PROPERTIES EXCLUDE_FROM_ALL OFF)
    target_compile_options(${covered} PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_test(NAME fuzz/${name} COMMAND "${PROJECT_SOURCE_DIR}/tests/fuzz/run.sh" "${PROJECT_BINARY_DIR}" ${name}
                                       -seed=1 -runs=${runs})
    set_tests_properties(fuzz/${name} PROPERTIES LABELS sanitized)
endfunction()

fuzz(class_file 2000 situ_analysis classfile_support)
fuzz(elf 3000 situ_isa situ_sim)
fuzz(npy 3000 situ_formats)
fuzz(netcdf3 3000 situ_formats)
fuzz(variable 3000 situ_formats)
fuzz(node_message 200 situ_device situ_node)
