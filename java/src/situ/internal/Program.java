package situ.internal;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import situ.SituException;

/**
 * The application's classes that are loaded now, as the analyses in src/bytecode/analysis see them.
 *
 * <p>They read classes into a world of their own, so that devices get neither numbers nor fixed code for
 * classes that were only looked at. An analysis has its world to itself, and so needs no lock while class
 * loaders run. The last one is kept for the next.
 */
final class Program {
    /** What an analysis asks of the JVM in another way than a device does. */
    private static final class Classes extends Linker {
        static boolean isPlatform(Class<?> type) {
            return !Jvm.isApplication(type);
        }

        static byte[] verifiedBytes(Class<?> type) {
            byte[] bytes = ClassBytes.of(type);
            if (bytes == null) {
                throw new SituException("there is no class file for " + type.getName());
            }
            return bytes;
        }
    }

    private record World(long address, int revision) {}

    private static final AtomicReference<World> IDLE = new AtomicReference<>();

    private final int generation = Jvm.generation();
    private final World world = takeWorld();

    /** Null if any class may have some. */
    private Predicate<Class<?>> hasInstances;

    private Program() {}

    static Effects effects(Effects.Question question, Predicate<Class<?>> hasInstances) {
        return analyse(program -> {
            program.hasInstances = hasInstances;
            Effects found = new Effects(program.generation);
            effects(program.world.address, program, question.owner(), question.name(), question.descriptor(),
                    question.remoteMethods(), question.hasValueKey(), question.decisive(),
                    Jvm.hasAccessOrderedMaps(), hasInstances != null, found);
            return found;
        });
    }

    static int handling(Class<?> owner, String name, String descriptor, int line, String callee) {
        return analyse(
                program -> handling(program.world.address, program, owner, name, descriptor, line, callee));
    }

    static TailCalls tailCalls(Class<?> function, String name, String descriptor) {
        return analyse(program -> {
            TailCalls found = new TailCalls();
            tailCalls(program.world.address, program, function, name, descriptor, found);
            return found;
        });
    }

    static boolean passesOn(Class<?> owner, String method, String key) {
        return analyse(program -> passesOn(program.world.address, program, owner, method, key));
    }

    /** Runs an analysis until it loads no further class, since each may be the target of an earlier call. */
    private static <T> T analyse(Function<Program, T> analysis) {
        while (true) {
            Program program = new Program();
            try {
                T result = analysis.apply(program);
                if (program.generation == Jvm.generation()) {
                    return result;
                }
            } finally {
                close(IDLE.getAndSet(program.world));
            }
        }
    }

    private static World takeWorld() {
        int revision = ClassBytes.revision();
        World idle = IDLE.getAndSet(null);
        if (idle != null && idle.revision == revision) {
            return idle;
        }
        return new World(replaceWorld(idle == null ? 0 : idle.address), revision);
    }

    private static void close(World world) {
        if (world != null) {
            closeWorld(world.address);
        }
    }

    /** The library calls this and the next two. */
    private Class<?>[] subtypesOf(Class<?> ancestor, int known) {
        return LoadedClasses.subtypes(ancestor, known);
    }

    private Class<?>[] packageOf(Class<?> member, int known) {
        return LoadedClasses.inPackageOf(member, known);
    }

    private boolean hasInstances(Class<?> type) {
        return hasInstances.test(type);
    }

    /** Closes the old world, unless that is 0, and opens a new one. */
    private static native long replaceWorld(long old);

    private static native void closeWorld(long world);

    private static native void effects(long world, Program program, Class<?> owner, String name,
            String descriptor, String remoteMethods, boolean hasValueKey, int decisive,
            boolean hasAccessOrderedMaps, boolean limitsInstances, Effects into);

    private static native int handling(long world, Program program, Class<?> owner, String name,
            String descriptor, int line, String callee);

    private static native void tailCalls(
            long world, Program program, Class<?> function, String name, String descriptor, TailCalls into);

    private static native boolean passesOn(
            long world, Program program, Class<?> owner, String method, String key);
}
