# Generated programs on remote objects, against HotSpot with plain/ in place of Situ.
situ_test_classes(*.java support/*.java)
add_custom_command(
    OUTPUT plain/situ/Situ.class
    COMMAND "${Java_JAVAC_EXECUTABLE}" -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -cp "${SITU_JAR}" -d plain
            "${CMAKE_CURRENT_SOURCE_DIR}/plain/Situ.java"
    DEPENDS plain/Situ.java situ_jar
    VERBATIM)
add_custom_target(objects_generator ALL DEPENDS plain/situ/Situ.class)
add_dependencies(objects_generator generator_classes)

function(generated_test name)
    add_test(NAME objects/generated-${name}
             COMMAND "${PROJECT_SOURCE_DIR}/tests/objects/generated.sh" "${CMAKE_BINARY_DIR}" ${ARGN})
    set_tests_properties(objects/generated-${name} PROPERTIES TIMEOUT 300
                         ENVIRONMENT "SITU_CODE_CACHE=${CMAKE_CURRENT_BINARY_DIR}/code-cache")
endfunction()

generated_test(interpreter 0 60 --device cpu --engine interpreter)
generated_test(collecting 60 15 --device cpu --engine interpreter -Dsitu.collect=always)
generated_test(sim-interpreter 75 5 --engine interpreter)
# Compiling a program takes seconds, so these are few, and have most topics.
generated_test(cpu 97 2 --device cpu)
generated_test(sim 87 1)
