situ_module(objects situ_base situ_cache situ_classfile situ_host situ_device situ_engine situ_report jni_headers
            PkgConfig::xxhash Threads::Threads)
