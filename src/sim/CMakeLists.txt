situ_module(sim situ_dpu PkgConfig::jansson m)
