# The runtime for DPUs: assembly text, embedded in the library, which src/dpu/link places when a run starts.

include("${PROJECT_SOURCE_DIR}/src/dpu/codegen/target.cmake")
set(SITU_DPU_FLAGS ${CODEGEN_CLANG_FLAGS} -O2 -fno-strict-aliasing -fno-math-errno -ffp-contract=off
    -Wall -Wextra -Werror -Wshadow "-I${PROJECT_SOURCE_DIR}" "-I${CMAKE_CURRENT_SOURCE_DIR}/dpu" CACHE INTERNAL "")

# For scripts/lint, since these files are not in compile_commands.json.
list(JOIN SITU_DPU_FLAGS "\n" flag_lines)
file(GENERATE OUTPUT compile_flags.txt CONTENT "${flag_lines}\n-std=c17\n")

# situ_dpu_compile(VARIABLE SOURCE...): makes assembly text of C and .S files, and lists the results.
function(situ_dpu_compile variable)
    set(texts)
    foreach(source IN LISTS ARGN)
        file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
        string(MAKE_C_IDENTIFIER "${name}" name)
        set(text "${CMAKE_CURRENT_BINARY_DIR}/${name}.s")
        set(stage -S -std=c17)
        if(source MATCHES "\\.S$")
            set(stage -E -P -Wno-unused-command-line-argument)
        endif()
        add_custom_command(OUTPUT "${text}"
            COMMAND "${CMAKE_C_COMPILER}" ${SITU_DPU_FLAGS} ${stage} -MD -MF "${text}.d" -MT "${text}" -o "${text}" "${source}"
            DEPENDS "${source}" DEPFILE "${text}.d" VERBATIM)
        list(APPEND texts "${text}")
    endforeach()
    set(${variable} ${texts} PARENT_SCOPE)
endfunction()

# situ_dpu_embed(TARGET SYMBOL TEXT...): gives the target a C string of these files, each after a `.file` line.
function(situ_dpu_embed target symbol)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c")
    set(lines ".pushsection .rodata" ".globl ${symbol}" ".hidden ${symbol}" "${symbol}:")
    foreach(text IN LISTS ARGN)
        list(APPEND lines [[.ascii \"\\n.file \\\"\\\"\\n\"]] ".incbin \\\"${text}\\\"")
    endforeach()
    list(JOIN lines "\\n\"\n\"" body)
    file(GENERATE OUTPUT "${source}" CONTENT "__asm__(\"${body}\\n.byte 0\\n.popsection\");\n")
    set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${ARGN}")
    target_sources(${target} PRIVATE "${source}")
endfunction()

# The kernel comes first, since a launch starts at instruction 0.
file(GLOB_RECURSE platform CONFIGURE_DEPENDS dpu/*.c dpu/*.S kernels/*.c kernels/*.S)
list(PREPEND platform "${CMAKE_CURRENT_SOURCE_DIR}/dpu/kernel.S")
list(REMOVE_DUPLICATES platform)
file(GLOB runtime CONFIGURE_DEPENDS *.c)
file(GLOB interpreter CONFIGURE_DEPENDS interpreter/*.c)
situ_dpu_compile(platform ${platform})
situ_dpu_compile(runtime ${runtime})
situ_dpu_compile(interpreter ${interpreter})

add_library(situ_dpu_runtime STATIC)
situ_dpu_embed(situ_dpu_runtime linker_platform_text ${platform})
situ_dpu_embed(situ_dpu_runtime linker_runtime_text ${runtime})
situ_dpu_embed(situ_dpu_runtime linker_interpreter_text ${interpreter})
