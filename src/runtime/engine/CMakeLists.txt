situ_module(engine situ_methods situ_link situ_device situ_classfile situ_cpu_runtime
            PkgConfig::libdw PkgConfig::libelf ${CMAKE_DL_LIBS})
