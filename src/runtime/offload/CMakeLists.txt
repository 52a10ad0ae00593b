situ_module(offload situ_arrays situ_loops situ_kernels situ_nests m)
