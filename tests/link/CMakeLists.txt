# The programs in device/ run on a simulated DPU. One is also built for the host, to say what is right.
set(folder "${CMAKE_CURRENT_SOURCE_DIR}/device")
add_library(link_programs STATIC device/kernels.c)
target_compile_options(link_programs PRIVATE -ffp-contract=off)
foreach(name tasklet_group driver kernels platform)
    situ_dpu_compile(text "${folder}/${name}.c")
    situ_dpu_embed(link_programs ${name}_text ${text})
endforeach()
situ_tests(link_programs situ_link situ_device)
