situ_module(base Threads::Threads)
