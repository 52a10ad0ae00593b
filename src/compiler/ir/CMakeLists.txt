situ_module(ir situ_classfile situ_methods llvm Threads::Threads)
