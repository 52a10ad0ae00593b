# The nests are read as the class file tests read their samples.
set(classes "${CMAKE_BINARY_DIR}/tests/classfile/classes/java.base")
add_custom_command(
    OUTPUT "${classes}/Nests.class"
    COMMAND "${Java_JAVAC_EXECUTABLE}" -J-XX:TieredStopAtLevel=1 --release 17 -Xlint:all -Werror -d "${classes}"
            "${CMAKE_CURRENT_SOURCE_DIR}/Nests.java"
    DEPENDS Nests.java classfile_samples
    VERBATIM)
add_custom_target(cpu_nests DEPENDS "${classes}/Nests.class")

situ_tests(situ_kernels situ_engine classfile_support)
add_dependencies(cpu_kernel_test cpu_nests)
set_tests_properties(cpu/kernel_test PROPERTIES ENVIRONMENT SITU_CODE_CACHE=off)
situ_threaded_tests(cpu_test)
