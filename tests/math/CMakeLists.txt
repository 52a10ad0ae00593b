# Math on devices against StrictMath. A nest needs each call spelt out in a loop of its own, so Formulas.java is
# written from this list.
if(SITU_SANITIZE)
    return()
endif()

set(formulas "Math.pow(x, 1.7)" "Math.pow(x, 2)" "Math.pow(2, x)" "Math.round(x)" "Math.round((float) x)"
    "Math.signum((float) x)" "Math.copySign((float) x, y < 0 ? -1f : 1f)" "Math.fma(x, y, z)" "Math.fma(x, y, -x * y)"
    "Math.fma((float) x, (float) y, (float) z)" "Math.getExponent(x)" "Math.scalb(x, (int) y)"
    "Float.isNaN((float) x) ? 1 : Float.isFinite((float) x) ? 2 : Float.isInfinite((float) y) ? 3 : 4"
    "Double.isNaN(x) ? 1 : Double.isFinite(x) ? 2 : Double.isInfinite(y) ? 3 : 4"
    "StrictMath.sin(x) * StrictMath.cos(y) + StrictMath.exp(z) - StrictMath.floor(x)"
    "x > y ? Math.log(x) : Math.tanh(y)" "Math.log(Math.log(x))"
    "Math.log(Math.min(Math.abs(x), 1e9) + 1.1)")
foreach(name sin cos tan asin acos atan exp expm1 log log10 log1p sqrt cbrt sinh cosh tanh floor ceil rint signum
        toRadians toDegrees ulp nextUp)
    list(APPEND formulas "Math.${name}(x)")
endforeach()
foreach(name atan2 pow hypot IEEEremainder)
    list(APPEND formulas "Math.${name}(x, y)")
endforeach()
list(APPEND formulas "Math.copySign(x, y == y ? y : 1)")

file(READ formula.java.in template)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS formula.java.in)
foreach(formula IN LISTS formulas)
    string(REGEX REPLACE "(Strict)?Math\\." "StrictMath." strict "${formula}")
    string(CONFIGURE "${template}" row @ONLY)
    string(APPEND rows "${row}")
endforeach()
configure_file(Formulas.java.in Formulas.java @ONLY)
situ_test_classes(*.java "${CMAKE_CURRENT_BINARY_DIR}/Formulas.java")

function(math_test name)
    add_test(NAME math/${name} COMMAND situ run --quiet --offload always -cp "${classes}" ${ARGN})
    set_tests_properties(math/${name} PROPERTIES ENVIRONMENT "SITU_CODE_CACHE=${CMAKE_CURRENT_BINARY_DIR}/code-cache")
endfunction()

math_test(cpu --device cpu Exactness 1000000 host call nest)
math_test(cpu-interpreter --device cpu --engine interpreter Exactness 20000 call)
math_test(sim --count 2 Exactness 250 call nest)
math_test(sim-interpreter --count 1 --engine interpreter Exactness 100 call)
math_test(strict --device cpu Modes strict)
math_test(host --device cpu --math host Modes host)
math_test(host-interpreter --device cpu --engine interpreter --math host Modes host)

set(bare "${Java_JAVA_EXECUTABLE}" "-javaagent:${SITU_JAR}" -Dsitu.device=cpu -Dsitu.offload=always -cp "${classes}")
add_test(NAME math/bare-agent COMMAND ${bare} Modes host)
set_tests_properties(math/bare-agent PROPERTIES ENVIRONMENT "SITU_CODE_CACHE=${CMAKE_CURRENT_BINARY_DIR}/code-cache")
situ_output_test(math/missing-flag 1 "math=strict needs a JVM that was started with" ${bare} -Dsitu.math=strict Logarithms)
situ_output_test(math/remedy 0 "Math.log, .*remedy: call StrictMath .*--math strict" $<TARGET_FILE:situ> explain --device cpu
                 --math host "${CMAKE_CURRENT_SOURCE_DIR}/Logarithms.java")

if(SITU_NEWER_JDK)
    math_test(newer --device cpu Exactness 50000 host call)
    set_property(TEST math/newer APPEND PROPERTY ENVIRONMENT "JAVA_HOME=${SITU_NEWER_JDK}")
endif()
