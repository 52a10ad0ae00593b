# One JVM for each engine and device runs every class of programs/ and model/ (see harness/Runner.java).
# The newer JDK gets each engine and each device once.
# bare/ is compiled without debug tables, and modern/ only by a JDK of version 21 or later.
if(SITU_SANITIZE)
    return()
endif()
include(UseJava)
find_jar(collections_jar commons-collections4)
if(NOT collections_jar)
    message(STATUS "The Java tests are left out until commons-collections4.jar is installed")
    return()
endif()

file(GLOB newer_jdks /usr/lib/jvm/*-25-*)
find_path(SITU_NEWER_JDK bin/javac PATHS ${newer_jdks} NO_DEFAULT_PATH DOC "A second JDK to test, such as 25")
set(SITU_GENERATOR_SEED 1 CACHE STRING "The seed of the generated test programs")
set(SITU_GENERATOR_COUNT 6 CACHE STRING "The number of generated test programs")

file(GLOB sources CONFIGURE_DEPENDS harness/*.java programs/*.java library/*.java model/*.java)
file(GLOB bare CONFIGURE_DEPENDS bare/*.java)
file(GLOB modern CONFIGURE_DEPENDS modern/*.java)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated/Generated.java")
add_custom_command(
    OUTPUT "${generated}"
    COMMAND "${Java_JAVA_EXECUTABLE}" "${here}/generator/Generator.java" ${SITU_GENERATOR_SEED}
            ${SITU_GENERATOR_COUNT} "${generated}"
    DEPENDS generator/Generator.java
    VERBATIM)
add_custom_target(java_generated DEPENDS "${generated}")

function(java_test name jdk)
    add_test(NAME java/${name} COMMAND ${ARGN})
    set_tests_properties(java/${name} PROPERTIES LABELS java ENVIRONMENT
        "JAVA_HOME=${jdk};SITU_CODE_CACHE=${CMAKE_CURRENT_BINARY_DIR}/code-cache")
endfunction()

set(on_cpu --device cpu --memory 67108864)

function(java_suite name jdk)
    set(classes "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    set(javac "${jdk}/bin/javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -Xlint:all,-path -Werror
        -cp "${SITU_JAR}:${collections_jar}" -d "${classes}")
    add_custom_command(
        OUTPUT "${classes}/harness/Runner.class"
        COMMAND "${CMAKE_COMMAND}" -E rm -rf "${classes}"
        COMMAND ${javac} -g:none ${bare}
        COMMAND ${javac} -g ${sources} "${generated}" ${ARGN}
        DEPENDS ${sources} ${bare} ${ARGN} "${generated}" "${SITU_JAR}" java_generated situ_jar
        COMMENT "Building the Java tests for the ${name} JDK"
        VERBATIM)
    add_custom_target(java_tests_${name} ALL DEPENDS "${classes}/harness/Runner.class")

    set(run situ run --quiet --count 4 -ea -cp "${classes}:${collections_jar}")
    java_test(${name}-compiler-sim "${jdk}" ${run} harness.Runner)
    java_test(${name}-interpreter-cpu "${jdk}" ${run} --engine interpreter ${on_cpu} harness.Runner)
    java_test(${name}-library "${jdk}" ${run} --engine interpreter -Dfolders=library harness.Runner)
    set(run "${run}" PARENT_SCOPE)
endfunction()

if(SITU_NEWER_JDK)
    java_suite(newer "${SITU_NEWER_JDK}" ${modern})
endif()
cmake_path(GET jdk_bin PARENT_PATH default_jdk)
java_suite(default "${default_jdk}")
java_test(default-compiler-cpu "${default_jdk}" ${run} ${on_cpu} harness.Runner)
java_test(default-interpreter-sim "${default_jdk}" ${run} --engine interpreter harness.Runner)
# With little room for code, so that the DPU often drops some in the middle of a call.
java_test(compiled-library "${default_jdk}" ${run} -Dsitu.code-bytes=800000 -Dfolders=library harness.Runner)

if(TARGET situ_libdpu)
    java_test(upmem "${default_jdk}" ${run} --device upmem harness.Runner Instances Exceptions Transparency Batching)
    set_property(TEST java/upmem APPEND PROPERTY ENVIRONMENT SITU_LIBDPU=$<TARGET_FILE:situ_libdpu>
                 SITU_DPU_AS_HARDWARE=1)
endif()
