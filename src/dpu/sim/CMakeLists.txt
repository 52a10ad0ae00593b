situ_module(sim situ_isa PkgConfig::jansson m)
