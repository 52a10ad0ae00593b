situ_module(isa situ_base PkgConfig::libelf)
