# Loop nests against HotSpot: cases/ runs once with plain Java in place of Situ's arrays, and then under Situ.
situ_tests(situ_offload)
if(SITU_SANITIZE)
    return()
endif()

set(here "${CMAKE_CURRENT_BINARY_DIR}")
foreach(Type Byte Short Int Long Float Double)
    string(TOLOWER ${Type} type)
    string(REPLACE Int Integer Box ${Type})
    set(from_bits "(${type}) (")
    set(to_bits "")
    set(Wide Int)
    set(to_wide mapToInt)
    if(Type STREQUAL Long)
        set(Wide Long)
        set(to_wide map)
    elseif(Type MATCHES "Float|Double")
        set(Wide Double)
        set(to_wide mapToDouble)
    endif()
    if(Type STREQUAL Float)
        set(from_bits "Float.intBitsToFloat((int) ")
        set(to_bits "Float.floatToRawIntBits")
    elseif(Type STREQUAL Double)
        set(from_bits "Double.longBitsToDouble(")
        set(to_bits "Double.doubleToRawLongBits")
    endif()
    configure_file(plain/Array.java.in plain/${Type}Array.java @ONLY)
    list(APPEND stand_ins "${here}/plain/${Type}Array.java")
endforeach()

file(GLOB sources CONFIGURE_DEPENDS cases/*.java generator/*.java)
set(javac "${Java_JAVAC_EXECUTABLE}" -J-XX:TieredStopAtLevel=1 -Werror -cp "${SITU_JAR}")
add_custom_command(
    OUTPUT plain.stamp
    COMMAND ${javac} -Xlint:all,-cast -d plain ${stand_ins} "${CMAKE_CURRENT_SOURCE_DIR}/plain/Elements.java"
    COMMAND "${CMAKE_COMMAND}" -E touch plain.stamp
    DEPENDS ${stand_ins} plain/Elements.java situ_jar
    VERBATIM)
add_custom_target(plain_arrays ALL DEPENDS plain.stamp)

# How many parts of a parallel stream go together depends on when its threads arrive. Four are each large enough alone.
set(few_parts -Djava.util.concurrent.ForkJoinPool.common.parallelism=1)

set(cases Cases Shapes Dependences Stops Spellings Extremes Unreached)
add_custom_command(
    OUTPUT expected.txt expected-blocks.txt expected-order.txt expected-general.txt
    COMMAND ${javac} -Xlint:all -d classes ${sources}
    COMMAND "${Java_JAVA_EXECUTABLE}" -cp "classes:plain:${SITU_JAR}" ${cases} > expected.txt
    COMMAND "${Java_JAVA_EXECUTABLE}" -cp "classes:plain:${SITU_JAR}" Cases Blocks > expected-blocks.txt
    COMMAND "${Java_JAVA_EXECUTABLE}" -cp "classes:plain:${SITU_JAR}" Cases Order > expected-order.txt
    COMMAND "${Java_JAVA_EXECUTABLE}" -cp "classes:plain:${SITU_JAR}" ${few_parts} Cases General Sharing
            > expected-general.txt
    DEPENDS ${sources} plain.stamp situ_jar
    VERBATIM)
add_custom_target(offload_cases ALL DEPENDS expected.txt)
add_dependencies(offload_cases plain_arrays)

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
offload_test(one-cpu --device cpu --offload always -Dsitu.check-rows=true)
offload_test(one-dpu --count 1 --offload always)
offload_test(checked-dpus --count 5 --offload always -Dsitu.check-rows=true)
foreach(device cpu node)
    offload_test(${device}-files --device ${device} --count 2 --offload always -Dfiles=true -Dsitu.check-rows=true)
endforeach()

# A node behind a stand-in for ssh counts as far, so the host sends and reads ahead.
offload_test(far-node --via server --offload always -Dfiles=true -Dsitu.check-rows=true)
set_property(TEST offload/far-node APPEND PROPERTY ENVIRONMENT "SITU_SSH='${PROJECT_SOURCE_DIR}/tests/node/local_ssh.sh'")

# Only native kernels run blocks, and these cases are too long for simulated DPUs.
foreach(device cpu node)
    add_test(NAME offload/${device}-blocks
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" expected-blocks.txt $<TARGET_FILE:situ> run --quiet
                     --device ${device} --count 2 --offload always -cp classes Cases Blocks)
    set_tests_properties(offload/${device}-blocks PROPERTIES ENVIRONMENT "SITU_CODE_CACHE=${here}/code-cache")
endforeach()

# These classes bound their own launches and bytes, under the default mode.
function(bounded_test classes name)
    list(GET classes 0 first)
    string(TOLOWER ${first} lower)
    add_test(NAME offload/${lower}-${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" expected-${lower}.txt
                                                   $<TARGET_FILE:situ> run --quiet --offload auto ${ARGN} -cp classes Cases ${classes})
    set_tests_properties(offload/${lower}-${name} PROPERTIES ENVIRONMENT "SITU_CODE_CACHE=${here}/code-cache")
endfunction()
bounded_test(Order shards --device node --count 2 -Dfiles=true -Dshards=true)
bounded_test(Order allocated --device cpu --count 2 -Dsitu.check-rows=true)
bounded_test(Order one-file --device cpu -Dfiles=true)
bounded_test("General;Sharing" shards --device node --count 2 --memory 67108864 -Dfiles=true -Dshards=true ${few_parts})
bounded_test("General;Sharing" allocated --device cpu --memory 67108864 ${few_parts})

add_test(NAME offload/generated COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/generated.sh" "${CMAKE_BINARY_DIR}" 0 100)
add_test(NAME offload/traffic COMMAND situ run --device cpu --count 4 "${CMAKE_CURRENT_SOURCE_DIR}/Traffic.java")
add_test(NAME offload/explain COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/explain_test.sh" $<TARGET_FILE:situ>)
add_test(NAME offload/why COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/why_test.sh" $<TARGET_FILE:situ>)
