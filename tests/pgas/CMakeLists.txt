set(mpiexec "${PROJECT_SOURCE_DIR}/scripts/mpiexec-local")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(pgas_checks ${sources} ../cache/litmus.c)
target_link_libraries(pgas_checks PRIVATE situ_pgas)
target_link_options(pgas_checks PRIVATE LINKER:--wrap=situ_pgas_read)

# Open MPI keeps memory to the end, which is no leak of ours.
set(properties PROCESSORS 2 ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

# pgas_test(NAME TRANSPORT RANKS TARGET [ARGUMENT...])
function(pgas_test name transport ranks target)
    add_test(NAME pgas/${name} COMMAND "${mpiexec}" ${transport} ${ranks} $<TARGET_FILE:${target}> ${ARGN})
    set_tests_properties(pgas/${name} PROPERTIES ${properties})
endfunction()

foreach(transport shm tcp)
    pgas_test(${transport}-2 ${transport} 2 pgas_checks)
    pgas_test(${transport}-3 ${transport} 3 pgas_checks own-mpi)
    pgas_test(${transport}-4 ${transport} 4 pgas_checks late-mpi)
endforeach()
set_tests_properties(pgas/shm-3 PROPERTIES LABELS unit)

pgas_test(uncached shm 2 pgas_checks)
set_property(TEST pgas/uncached APPEND PROPERTY ENVIRONMENT SITU_CACHE=0)

situ_output_test(pgas/unhandled 1 "rank 1: situ_get: index 1 is out of range for array 0 of 1 elements"
                 "${mpiexec}" shm 2 $<TARGET_FILE:pgas_checks> unhandled)
set_tests_properties(pgas/unhandled PROPERTIES ${properties})

# The expected lines are those of a run on one rank, which makes no remote access.
function(pgas_example name expected)
    add_executable(pgas_${name} "${PROJECT_SOURCE_DIR}/examples/pgas/${name}.c")
    target_link_libraries(pgas_${name} PRIVATE situ_pgas)
    situ_output_test(pgas/${name} 0 "^${expected}\n$" "${mpiexec}" tcp 3 $<TARGET_FILE:pgas_${name}>)
    set_tests_properties(pgas/${name} PROPERTIES ${properties})
endfunction()

pgas_example(stencil "heat after 200 steps: 210334.640552")
pgas_example(transpose "250000 of 250000 elements are in place")
pgas_example(histogram "400000 samples. bin 5076 is the fullest")
