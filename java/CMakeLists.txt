# situ.jar: the API, the agent, and a copy of ASM under another package name, so that it never meets a program's own.
include(UseJava)
foreach(library asm asm-tree asm-analysis asm-commons jarjar)
    find_jar(${library}_jar ${library})
    if(NOT ${library}_jar)
        message(FATAL_ERROR "${library}.jar is missing; packages.txt lists what Situ needs")
    endif()
endforeach()
set(asm_jars "${asm_jar}" "${asm-tree_jar}" "${asm-analysis_jar}" "${asm-commons_jar}")
list(JOIN asm_jars ":" asm_path)

set(SITU_JAR "${PROJECT_BINARY_DIR}/lib/situ/situ.jar" CACHE INTERNAL "")
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.java)

# Writes one public array class from Array.java.in. Its files may hold these NumPy types. `from_bits` makes an element
# of the long BITS, and `value_bits` makes a long of `value`.
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
function(array_class Type dtypes from_bits value_bits)
    string(TOLOWER ${Type} type)
    string(TOUPPER ${Type} TYPE)
    string(REPLACE Int Integer Box ${Type})
    string(REGEX REPLACE ".*BITS" "" from_bits_end "${from_bits}")
    string(REGEX REPLACE "BITS.*" "" from_bits "${from_bits}")
    string(REGEX REPLACE "Byte|Short" Int Stream ${Type})
    string(REPLACE Float Double Stream ${Stream})
    string(REPLACE mapToLong map map mapTo${Stream})
    configure_file(Array.java.in "${generated}/situ/${Type}Array.java" @ONLY)
    set(sources ${sources} "${generated}/situ/${Type}Array.java" PARENT_SCOPE)
    set(pack_generated ${pack_generated} -C "${generated}" situ/${Type}Array.java PARENT_SCOPE)
endfunction()

array_class(Byte "int8, uint8 or bool" "(byte) BITS" value)
array_class(Short "int16, uint8 or uint16" "(short) BITS" value)
array_class(Int "int32, or uint8 to uint32" "(int) BITS" value)
array_class(Long "int64, or uint8 to uint64" BITS value)
array_class(Float float32 "Float.intBitsToFloat((int) BITS)" "Float.floatToRawIntBits(value)")
array_class(Double float64 "Double.longBitsToDouble(BITS)" "Double.doubleToRawLongBits(value)")

set(unpack_asm)
foreach(jar IN LISTS asm_jars)
    list(APPEND unpack_asm COMMAND "${CMAKE_COMMAND}" -E chdir classes "${CMAKE_COMMAND}" -E tar xf "${jar}" org)
endforeach()

# Inline concatenation spares the agent the start-up of java.lang.invoke's string machinery.
add_custom_command(
    OUTPUT "${SITU_JAR}"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf classes
    COMMAND "${CMAKE_COMMAND}" -E make_directory classes "${PROJECT_BINARY_DIR}/lib/situ"
    COMMAND "${Java_JAVAC_EXECUTABLE}" -J-XX:TieredStopAtLevel=1 -source 17 -target 17 -encoding UTF-8
            -Xlint:all,-options -Werror --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
            --add-exports java.base/jdk.internal.vm.annotation=ALL-UNNAMED
            -XDstringConcat=inline -cp "${asm_path}" -d classes ${sources}
    ${unpack_asm}
    COMMAND "${Java_JAR_EXECUTABLE}" --create --file plain.jar --manifest "${here}/manifest.txt" -C classes .
    COMMAND "${Java_JAVA_EXECUTABLE}" -XX:TieredStopAtLevel=1 -jar "${jarjar_jar}" process "${here}/relocation.txt"
            plain.jar "${SITU_JAR}"
    DEPENDS ${sources} manifest.txt relocation.txt
    COMMENT "Building situ.jar"
    VERBATIM)
add_custom_target(situ_jar ALL DEPENDS "${SITU_JAR}")
install(FILES "${SITU_JAR}" DESTINATION lib/situ)

# The jar again, with its sources, Javadoc and POM, as a Maven repository holds them.
set(artifact situ-${PROJECT_VERSION})
set(api ${sources})
list(FILTER api INCLUDE REGEX "/situ/[A-Za-z]+\\.java$")
configure_file(situ.pom.in maven/${artifact}.pom @ONLY)
add_custom_command(
    OUTPUT maven/${artifact}-javadoc.jar
    COMMAND "${CMAKE_COMMAND}" -E copy "${SITU_JAR}" maven/${artifact}.jar
    COMMAND "${Java_JAR_EXECUTABLE}" --create --file maven/${artifact}-sources.jar -C "${here}/src" .
            ${pack_generated}
    COMMAND "${Java_JAVADOC_EXECUTABLE}" -J-XX:TieredStopAtLevel=1 -quiet -encoding UTF-8 -Xdoclint:all,-missing
            -Werror -cp "${SITU_JAR}" -d javadoc ${api}
    COMMAND "${Java_JAR_EXECUTABLE}" --create --file maven/${artifact}-javadoc.jar -C javadoc .
    DEPENDS "${SITU_JAR}" situ_jar
    COMMENT "Building the Maven artifacts"
    VERBATIM)
add_custom_target(situ_maven ALL DEPENDS maven/${artifact}-javadoc.jar)
install(DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/maven/" DESTINATION share/maven-repo/situ/situ/${PROJECT_VERSION})
