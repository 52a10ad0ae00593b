situ_module(dpu situ_base PkgConfig::libelf)
