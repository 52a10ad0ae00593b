situ_module(hotspot situ_classfile jni_headers)
