# Loop nests on simulated DPUs: their results against HotSpot's, and their cycles against bounds.
if(SITU_SANITIZE)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.java "${PROJECT_SOURCE_DIR}/bench/prim/*.java")
set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes")
add_custom_command(
    OUTPUT "${classes}/Results.class"
    COMMAND "${Java_JAVAC_EXECUTABLE}" -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -cp "${SITU_JAR}" -d "${classes}"
            ${sources}
    DEPENDS ${sources} situ_jar
    VERBATIM)
add_custom_target(dpu_loops_classes ALL DEPENDS "${classes}/Results.class")

add_test(NAME dpu_loops/results COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/results_test.sh" $<TARGET_FILE:situ> "${classes}")
add_test(NAME dpu_loops/cycles COMMAND situ run --count 1 --offload always -cp "${classes}" Cycles)
set_tests_properties(dpu_loops/results dpu_loops/cycles PROPERTIES TIMEOUT 300)
