if(SITU_SANITIZE)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.java ../objects/Cases.java ../objects/Check.java)
set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes")
add_custom_command(
    OUTPUT "${classes}/Cases.class"
    COMMAND "${Java_JAVAC_EXECUTABLE}" -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -cp "${SITU_JAR}" -d "${classes}"
            ${sources}
    DEPENDS ${sources} situ_jar
    VERBATIM)
add_custom_target(arrays_cases ALL DEPENDS "${classes}/Cases.class")
