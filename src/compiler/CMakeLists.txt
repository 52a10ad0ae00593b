situ_module(compiler situ_classfile llvm Threads::Threads)
