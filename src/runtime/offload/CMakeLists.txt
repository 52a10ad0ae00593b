situ_module(offload situ_arrays situ_kernels situ_nests m)
