package situ.internal;

import java.util.List;
import java.util.Set;
import situ.SituException;

/**
 * Work that follows all of the program's shutdown hooks, and may be added from inside one. The JDK runs a
 * table of system hooks in order. One of them runs the program's, and the next deletes the files of
 * {@link java.io.File#deleteOnExit}. This takes the place of that one, and runs it last.
 */
abstract class LastShutdownHook implements Runnable {
    private static final int DELETION_SLOT = 2;

    private Runnable deletion;
    private Set<?> namesToDelete;
    private Class<?> deleter;

    /** It is given the names of the files that are about to be deleted. */
    abstract void work(List<?> filesToDelete);

    final void register() {
        try {
            deleter = Class.forName("java.io.DeleteOnExitHook");
            Class<?> shutdown = Class.forName("java.lang.Shutdown");
            namesToDelete = (Set<?>) staticValue(deleter, "files");
            synchronized (staticValue(shutdown, "lock")) {
                Runnable[] hooks = (Runnable[]) staticValue(shutdown, "hooks");
                deletion = hooks[DELETION_SLOT];
                hooks[DELETION_SLOT] = this;
            }
        } catch (ClassNotFoundException | LinkageError failure) {
            throw new SituException(
                    "the JVM is past its shutdown hooks, or has none that Situ knows", failure);
        }
    }

    @Override
    public final void run() {
        try {
            List<?> filesToDelete;
            synchronized (deleter) {
                filesToDelete = List.copyOf(namesToDelete);
            }
            work(filesToDelete);
        } finally {
            deletion.run();
        }
    }

    private static Object staticValue(Class<?> owner, String name) {
        return RawObjects.getStatic(RawObjects.field(owner, name));
    }
}
