# Math's functions in the four forms of images.h.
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

set(of_bitcode -O2 -Xclang -disable-llvm-passes -Wno-unused-command-line-argument)
add_custom_command(OUTPUT dpu.s COMMAND "${CMAKE_C_COMPILER}" ${flags_dpu} ${of_bitcode} -S -o dpu.s dpu.bc
    DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/dpu.bc" VERBATIM)
add_custom_command(OUTPUT cpu.o COMMAND "${CMAKE_C_COMPILER}" ${flags_cpu} ${of_bitcode} -c -o cpu.o cpu.bc
    DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/cpu.bc" VERBATIM)

set(lines ".pushsection .rodata")
set(images)
foreach(image dpu.bc cpu.bc dpu.s cpu.o)
    string(MAKE_C_IDENTIFIER math_${image} symbol)
    list(APPEND images "${CMAKE_CURRENT_BINARY_DIR}/${image}")
    list(APPEND lines ".globl ${symbol}, ${symbol}_end" ".hidden ${symbol}, ${symbol}_end" ".balign 8"
         "${symbol}: .incbin \\\"${CMAKE_CURRENT_BINARY_DIR}/${image}\\\"" "${symbol}_end:")
endforeach()
list(JOIN lines "\\n\"\n\"" body)
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/images.c")
file(GENERATE OUTPUT "${embedded}" CONTENT "__asm__(\"${body}\\n.popsection\");\n")
set_source_files_properties("${embedded}" PROPERTIES OBJECT_DEPENDS "${images}")
add_library(situ_math_images STATIC "${embedded}")
