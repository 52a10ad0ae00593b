situ_module(base Threads::Threads PkgConfig::jansson)
