# Loop nests against HotSpot: cases/ runs once with plain Java arrays in place of Situ's, and then under Situ.
if(SITU_SANITIZE)
    return()
endif()

set(SITU_NEST_SEED 1 CACHE STRING "The seed of the generated loop nests")
set(SITU_NEST_COUNT 40 CACHE STRING "The number of generated loop nests")
set(here "${CMAKE_CURRENT_BINARY_DIR}")
foreach(Type Byte Short Int Long Float Double)
    string(TOLOWER ${Type} type)
    configure_file(plain/Array.java.in plain/${Type}Array.java @ONLY)
    list(APPEND stand_ins "${here}/plain/${Type}Array.java")
endforeach()

file(GLOB sources CONFIGURE_DEPENDS cases/*.java)
set(java "${Java_JAVA_EXECUTABLE}" -XX:TieredStopAtLevel=1)
set(javac "${Java_JAVAC_EXECUTABLE}" -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror)
set(cases Cases Shapes Dependences Stops Spellings Generated)
add_custom_command(
    OUTPUT expected.txt
    COMMAND ${java} "${CMAKE_CURRENT_SOURCE_DIR}/NestGenerator.java" ${SITU_NEST_SEED} ${SITU_NEST_COUNT} Generated.java
    COMMAND ${javac} -cp "${SITU_JAR}" -d classes ${sources} Generated.java
    COMMAND ${javac} -d plain ${stand_ins}
    COMMAND ${java} -cp classes:plain ${cases} > expected.txt
    DEPENDS ${sources} ${stand_ins} NestGenerator.java situ_jar
    VERBATIM)
add_custom_target(offload_cases ALL DEPENDS expected.txt)

function(offload_test name)
    add_test(NAME offload/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" expected.txt $<TARGET_FILE:situ> run
                                          --quiet ${ARGN} -cp classes ${cases})
    set_tests_properties(offload/${name} PROPERTIES ENVIRONMENT "SITU_CODE_CACHE=${here}/code-cache")
endfunction()

foreach(mode always auto never sizes elements)
    offload_test(cpu-${mode} --device cpu --count 7 --offload ${mode})
    offload_test(sim-${mode} --count 7 --offload ${mode})
    offload_test(node-${mode} --device node --count 3 --offload ${mode})
endforeach()
offload_test(one-cpu --device cpu --offload always)
offload_test(one-dpu --count 1 --offload always)
foreach(device cpu node)
    file(MAKE_DIRECTORY "${here}/${device}-files")
    offload_test(${device}-files --device ${device} --count 2 --offload always -Dfiles=${device}-files)
endforeach()

add_test(NAME offload/traffic COMMAND situ run --device cpu --count 4 "${CMAKE_CURRENT_SOURCE_DIR}/Traffic.java")
add_test(NAME offload/explain COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/explain_test.sh" $<TARGET_FILE:situ>)
