# The programs in device/ run on a simulated DPU. One is also built for the host, to say what is right.
set(folder "${CMAKE_CURRENT_SOURCE_DIR}/device")
add_library(codegen_programs STATIC device/kernels.c)
target_compile_options(codegen_programs PRIVATE -ffp-contract=off)
foreach(name tasklet_group driver kernels platform)
    situ_dpu_compile(text "${folder}/${name}.c")
    situ_dpu_embed(codegen_programs ${name}_text ${text})
endforeach()
situ_tests(codegen_programs situ_codegen situ_device)
