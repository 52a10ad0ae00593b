# Whole programs under stress. They use a copy of Situ's library that has allocator.c in it.
if(SITU_SANITIZE STREQUAL thread)
    return()
endif()
set(here "${CMAKE_CURRENT_BINARY_DIR}")

file(GLOB entries CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/jni/*.c")
get_target_property(libraries situ_jni LINK_LIBRARIES)
add_library(watched_library SHARED allocator.c ${entries})
target_link_libraries(watched_library PRIVATE ${libraries})
foreach(function malloc calloc realloc free arena_allocate arena_copy arena_format)
    target_link_options(watched_library PRIVATE LINKER:--wrap=${function})
endforeach()
set_target_properties(watched_library PROPERTIES OUTPUT_NAME situ)

file(GLOB sources CONFIGURE_DEPENDS *.java)
add_custom_command(
    OUTPUT classes/Allocator.class
    COMMAND "${CMAKE_COMMAND}" -E copy "${SITU_JAR}" situ.jar
    COMMAND "${Java_JAVAC_EXECUTABLE}" -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -g -cp "situ.jar:${asm_jar}" -d classes ${sources}
    DEPENDS ${sources} situ_jar "${SITU_JAR}"
    VERBATIM)
add_custom_target(robustness_programs ALL DEPENDS classes/Allocator.class)

# watched_test(NAME CLASS [OPTION=VALUE...]): the program's argument is a folder for its files.
function(watched_test name class)
    list(TRANSFORM ARGN PREPEND -Dsitu.)
    add_test(NAME robustness/${name} COMMAND "${Java_JAVA_EXECUTABLE}" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx256m
             "-javaagent:${here}/situ.jar" -agentpath:$<TARGET_FILE:watched_library> -Dsitu.count=2 ${ARGN} -cp "classes:${asm_jar}" ${class} ${name})
    file(MAKE_DIRECTORY "${here}/${name}")
    set_tests_properties(robustness/${name} PROPERTIES ENVIRONMENT SITU_CODE_CACHE=off)
    if(SITU_SANITIZE)
        # The JVM handles its own faults, and frees nothing at its end.
        set_property(TEST robustness/${name} APPEND PROPERTY ENVIRONMENT "LD_PRELOAD=${asan_runtime}"
                     ASAN_OPTIONS=handle_segv=0:handle_sigbus=0:handle_sigfpe=0:detect_leaks=0:use_sigaltstack=0)
        set_tests_properties(robustness/${name} PROPERTIES LABELS sanitized)
    endif()
endfunction()

if(SITU_SANITIZE)
    execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                    OUTPUT_VARIABLE asan_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
    watched_test(starved-sim Starved)
    watched_test(starved-cpu Starved device=cpu memory=67108864 offload=always)
    watched_test(starved-interpreter Starved device=cpu memory=67108864 engine=interpreter)
    watched_test(unverified Unverified engine=interpreter)
    return()
endif()

watched_test(cycles-sim Cycles)
watched_test(cycles-cpu Cycles device=cpu memory=67108864)
watched_test(unverified Unverified)
add_test(NAME robustness/limits COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/limits_test.sh" $<TARGET_FILE:situ> "${here}/classes:${asm_jar}")
set_tests_properties(robustness/limits PROPERTIES ENVIRONMENT "JAVA_HOME=${jdk_bin}/..")
