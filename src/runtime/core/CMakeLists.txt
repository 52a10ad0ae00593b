situ_module(core situ_cache situ_hotspot situ_device situ_engine situ_report jni_headers Threads::Threads)
