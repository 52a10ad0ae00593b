situ_module(link situ_codegen situ_dpu_runtime)
