# CODEGEN_CLANG_FLAGS: what clang needs to print assembly text that codegen can read. The machine is that of target.h.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/target.h")
file(READ "${CMAKE_CURRENT_LIST_DIR}/target.h" target)
string(REGEX REPLACE ".*CODEGEN_TRIPLE \"([^\"]+)\".*" "\\1" triple "${target}")
string(REGEX MATCHALL "\\+(zb[ab]|reserve-x[0-9]+)" features "${target}")
list(TRANSFORM features PREPEND "-Xclang;-target-feature;-Xclang;")

# Clang's own assembler would refuse the DPU's instructions in inline assembly.
set(CODEGEN_CLANG_FLAGS --target=${triple} -march=rv32i -mabi=ilp32 ${features} -ffreestanding
    -Xclang -no-integrated-as -fno-addrsig -fno-verbose-asm)
