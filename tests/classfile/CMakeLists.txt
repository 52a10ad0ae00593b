# The tests read class files from a folder: those of the Java files here and a few of the JDK's.
set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes")
set(from_jdk "/java.base/java/(io/Serializable|lang/(constant/.*|[A-Za-z]*)|util/Objects)[.]class")
add_custom_command(
    OUTPUT "${classes}/java.base/Samples.class"
    COMMAND "${jdk_bin}/jimage" -J-XX:TieredStopAtLevel=1 extract --dir "${classes}" --include "regex:${from_jdk}"
            "${jdk_bin}/../lib/modules"
    COMMAND "${Java_JAVAC_EXECUTABLE}" -J-XX:TieredStopAtLevel=1 --release 17 -Xlint:all -Werror
            -d "${classes}/java.base" "${CMAKE_CURRENT_SOURCE_DIR}/Samples.java"
            "${CMAKE_CURRENT_SOURCE_DIR}/Analysed.java"
    DEPENDS Samples.java Analysed.java
    VERBATIM)
add_custom_target(classfile_samples DEPENDS "${classes}/java.base/Samples.class")

add_compile_definitions(CLASS_FOLDER="${classes}/java.base")
situ_tests(situ_analysis)
add_dependencies(classfile_support classfile_samples)
