# Generated loops with objects, against HotSpot over the plain arrays of tests/offload.
if(SITU_SANITIZE)
    return()
endif()

situ_test_classes(*.java generator/*.java support/*.java)
add_dependencies(loops_classes plain_arrays)

add_test(NAME loops/formats COMMAND "${Java_JAVA_EXECUTABLE}" -cp "${classes}:${SITU_JAR}" FormatsAgree)
add_test(NAME loops/endless COMMAND situ run --device node -cp "${classes}" Endless)

function(generated_loops_test name)
    add_test(NAME loops/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/generated.sh" "${CMAKE_BINARY_DIR}" ${ARGN})
    set_tests_properties(loops/${name} PROPERTIES ENVIRONMENT
                         "SITU_CODE_CACHE=${CMAKE_CURRENT_BINARY_DIR}/code-cache;LEAST_REACH=70")
endfunction()

generated_loops_test(cpu 0 30 --device cpu --offload always)
generated_loops_test(nodes 30 26 --device node --count 2 --offload always)
generated_loops_test(every-mode 56 4)
