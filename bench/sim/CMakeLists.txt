foreach(name accuracy speed)
    add_executable(bench_sim_${name} ${name}.c harness.c)
    target_link_libraries(bench_sim_${name} PRIVATE situ_sim)
endforeach()

# Cycles are exact counts, so the error against hardware can be held to its bounds.
add_test(NAME sim/accuracy COMMAND bench_sim_accuracy "${CMAKE_CURRENT_SOURCE_DIR}/measurements.tsv")
