situ_module(report situ_device PkgConfig::jansson Threads::Threads)
