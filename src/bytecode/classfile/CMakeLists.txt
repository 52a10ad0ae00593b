situ_module(classfile situ_base)
