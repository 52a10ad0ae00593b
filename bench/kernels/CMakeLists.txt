# Without fused multiply-adds, so that it rounds as Java must.
add_executable(bench_kernels_loops loops.c)
target_compile_options(bench_kernels_loops PRIVATE -O3 -march=native -ffp-contract=off -fno-math-errno)
target_link_libraries(bench_kernels_loops PRIVATE m)
