# Programs that check the rules of docs/programming-model.md through `situ run`.
if(SITU_SANITIZE)
    return()
endif()

situ_test_classes(*.java)

function(objects_test name)
    add_test(NAME objects/${name} COMMAND situ run --count 4 -cp "${classes}" ${ARGN})
    set_tests_properties(objects/${name} PROPERTIES TIMEOUT 300)
endfunction()

set(quick_cases Cases Values Failures Statics SharedArrays Graphs Batches)
objects_test(sim ${quick_cases} Traffic Payloads Memory)
objects_test(cpu --device cpu --memory 67108864 ${quick_cases} Traffic Catches Hazards Memory SharedLifetimes Overflows)
objects_test(upmem --device upmem --chip v1B ${quick_cases})
set_tests_properties(objects/upmem PROPERTIES ENVIRONMENT
                     "SITU_LIBDPU=$<TARGET_FILE:situ_libdpu>;SITU_DPU_AS_HARDWARE=1;SITU_DPU_CHIP=v1B")
objects_test(interpreter --engine interpreter --device cpu ${quick_cases} Functions Shapes JdkObjects)
objects_test(jdk --engine interpreter --device cpu Cases JdkTypes HostArguments Reflecting)
objects_test(collecting --device cpu ${quick_cases})
set_tests_properties(objects/collecting PROPERTIES ENVIRONMENT JAVA_TOOL_OPTIONS=-Dsitu.collect=always)

objects_test(shared-traffic-sim Cases SharedTraffic)
objects_test(shared-traffic-cpu --device cpu Cases SharedTraffic)
add_subdirectory(generator)

objects_test(shared-in-batches --device cpu --memory 67108864 Cases SharedInBatches MovedCode)
objects_test(queued-writers --device cpu Cases QueuedWriters)
objects_test(starting --count 2560 Cases Starting)

# Each statement is 10 bytes. One method has no room for the guards of its fields, and one has room for none.
string(REPEAT "box.count += 1;" 5000 MANY_STATEMENTS)
string(REPEAT "box.count += 1;" 6552 MOST_STATEMENTS)
configure_file(LargeMethods.java.in LargeMethods.java @ONLY)
situ_output_test(objects/large-methods 0 "^5007 5007.LargeMethods.Box.full.LargeMethods.java:15. is too large for the guards.*split the method"
                 $<TARGET_FILE:situ> run --quiet --device cpu "${CMAKE_CURRENT_BINARY_DIR}/LargeMethods.java")

file(STRINGS warnings.txt warnings)
list(JOIN warnings "[^\n]*\nsitu: warning: " pattern)
situ_output_test(objects/warnings 0 "^situ: warning: ${pattern}[^\n]*\nsitu: [0-9]+ calls"
                 $<TARGET_FILE:situ> run --count 4 -cp "${classes}" --device cpu Warnings)
set_tests_properties(objects/warnings PROPERTIES TIMEOUT 300)

# Each example checks its answers against the same structure on the host.
function(example_test name)
    situ_output_test(examples/${name} 0 "agrees with the host-only"
                     $<TARGET_FILE:situ> run --count 4 "${PROJECT_SOURCE_DIR}/examples/${name}.java" ${ARGN})
    set_tests_properties(examples/${name} PROPERTIES TIMEOUT 300)
    set_property(TEST examples/${name} APPEND PROPERTY FAIL_REGULAR_EXPRESSION "warning")
endfunction()

example_test(Bst 20000 2000)
example_test(InvertedIndex 100 10)
example_test(OrderedStore 2000 200)

# NumPy gives these figures for the first two days.
set(days "${CMAKE_CURRENT_BINARY_DIR}/temperatures.npy")
situ_output_test(examples/Temperatures 0
                 "mean: 10.433980 10.341241.hot days in the middle: 2.histogram: .0, 0, 0, 214271, 402727, 402718, 402716, 402716, 244539, 0"
                 sh -c [[rm -f "$0" && exec "$@" "$0" 2]] "${days}"
                 $<TARGET_FILE:situ> run --device cpu "${PROJECT_SOURCE_DIR}/examples/Temperatures.java")
