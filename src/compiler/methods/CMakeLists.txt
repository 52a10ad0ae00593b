situ_module(methods situ_ir situ_analysis)
