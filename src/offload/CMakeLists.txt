situ_module(offload situ_arrays situ_kernels situ_partition m)
