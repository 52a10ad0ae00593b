set(mpiexec "${PROJECT_SOURCE_DIR}/scripts/mpiexec-local")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(pgas_checks ${sources} ../cache/litmus.c)
target_link_libraries(pgas_checks PRIVATE situ_pgas)
target_link_options(pgas_checks PRIVATE LINKER:--wrap=situ_pgas_read)

# pgas_test(NAME TRANSPORT RANKS TARGET [ARGUMENT...]). Open MPI keeps memory to the end, which is no leak of ours.
function(pgas_test name transport ranks target)
    add_test(NAME pgas/${name} COMMAND "${mpiexec}" ${transport} ${ranks} $<TARGET_FILE:${target}> ${ARGN})
    set_tests_properties(pgas/${name} PROPERTIES PROCESSORS 2 ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endfunction()

foreach(transport shm tcp)
    pgas_test(${transport}-2 ${transport} 2 pgas_checks)
    pgas_test(${transport}-3 ${transport} 3 pgas_checks own-mpi)
    pgas_test(${transport}-4 ${transport} 4 pgas_checks late-mpi)
endforeach()
set_tests_properties(pgas/shm-3 PROPERTIES LABELS unit)

pgas_test(uncached shm 2 pgas_checks)
set_property(TEST pgas/uncached APPEND PROPERTY ENVIRONMENT SITU_CACHE=0)

pgas_test(unhandled shm 2 pgas_checks unhandled)
set_tests_properties(pgas/unhandled PROPERTIES PASS_REGULAR_EXPRESSION
                     "rank 1: situ_get: index 1 is out of range for array 0 of 1 elements")

# The expected lines are those of a run on one rank, which makes no remote access.
function(pgas_example name expected)
    add_executable(pgas_${name} "${PROJECT_SOURCE_DIR}/examples/pgas/${name}.c")
    target_link_libraries(pgas_${name} PRIVATE situ_pgas)
    pgas_test(${name} tcp 3 pgas_${name})
    set_tests_properties(pgas/${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${expected}\n$")
endfunction()

pgas_example(stencil "heat after 200 steps: 210334.640552")
pgas_example(transpose "250000 of 250000 elements are in place")
pgas_example(histogram "400000 samples. bin 5076 is the fullest")
