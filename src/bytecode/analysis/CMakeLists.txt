situ_module(analysis situ_classfile)
