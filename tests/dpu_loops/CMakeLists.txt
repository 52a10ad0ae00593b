# Loop nests on simulated DPUs: their results against HotSpot's, and their cycles against bounds.
if(SITU_SANITIZE)
    return()
endif()

situ_test_classes(*.java "${PROJECT_SOURCE_DIR}/bench/prim/*.java")

add_test(NAME dpu_loops/results COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/results_test.sh" $<TARGET_FILE:situ> "${classes}")
add_test(NAME dpu_loops/cycles COMMAND situ run --count 1 --offload always -cp "${classes}" Cycles)
set_tests_properties(dpu_loops/results dpu_loops/cycles PROPERTIES TIMEOUT 300)

# The same sum is worth offloading, unless the time model says that DMAs are slow.
add_test(NAME dpu_loops/usual-timing COMMAND situ run --count 1 -cp "${classes}" Decision 1)
add_test(NAME dpu_loops/slow-timing COMMAND situ run --count 1 --timing "${CMAKE_CURRENT_SOURCE_DIR}/slow-dma.json"
                                            -cp "${classes}" Decision 0)
