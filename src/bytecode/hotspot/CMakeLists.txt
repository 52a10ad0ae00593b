situ_module(hotspot situ_analysis jni_headers)
