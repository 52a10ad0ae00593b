# The functions as LLVM bitcode for each kind of machine, embedded in the library. The interpreter's runtimes compile
# them for themselves.
file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB headers CONFIGURE_DEPENDS *.h)
set(flags_dpu ${SITU_DPU_FLAGS} -fno-jump-tables)
set(flags_cpu -O2 -fPIC -ffreestanding -fno-math-errno -ffp-contract=off -fno-stack-protector
    -fno-asynchronous-unwind-tables -fno-vectorize -fno-slp-vectorize "-I${PROJECT_SOURCE_DIR}")
foreach(machine dpu cpu)
    set(parts)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        add_custom_command(OUTPUT ${name}.${machine}.bc
            COMMAND "${CMAKE_C_COMPILER}" ${flags_${machine}} -std=c17 -c -emit-llvm -o ${name}.${machine}.bc "${source}"
            DEPENDS "${source}" ${headers} VERBATIM)
        list(APPEND parts ${name}.${machine}.bc)
    endforeach()
    add_custom_command(OUTPUT ${machine}.bc COMMAND "${llvm_prefix}/bin/llvm-link" -o ${machine}.bc ${parts}
        DEPENDS ${parts} VERBATIM)
endforeach()

set(embedded "${CMAKE_CURRENT_BINARY_DIR}/bitcode.c")
set(lines ".pushsection .rodata")
foreach(machine dpu cpu)
    set(symbol math_bitcode_${machine})
    list(APPEND lines ".globl ${symbol}, ${symbol}_end" ".hidden ${symbol}, ${symbol}_end" ".balign 8"
         "${symbol}: .incbin \\\"${CMAKE_CURRENT_BINARY_DIR}/${machine}.bc\\\"" "${symbol}_end:")
endforeach()
list(JOIN lines "\\n\"\n\"" body)
file(GENERATE OUTPUT "${embedded}" CONTENT "__asm__(\"${body}\\n.popsection\");\n")
set_source_files_properties("${embedded}" PROPERTIES
    OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/dpu.bc;${CMAKE_CURRENT_BINARY_DIR}/cpu.bc")
add_library(situ_math_bitcode STATIC "${embedded}")
