situ_module(host situ_classfile jni_headers)
