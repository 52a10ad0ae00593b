package model;

import harness.Check;
import java.io.File;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.zip.Inflater;
import situ.Situ;
import situ.SituException;
import situ.Task;

/** What docs/java.md says that a device cannot run fails with its reason and the caller's line. */
public class Refusals {
    static final class Counter {
        static final VarHandle TOTAL;
        static final ClassValue<String> NAMES = new ClassValue<>() {
            @Override
            protected String computeValue(Class<?> type) {
                return type.getName();
            }
        };

        static int total;

        static {
            try {
                TOTAL = MethodHandles.lookup().findStaticVarHandle(Counter.class, "total", int.class);
            } catch (ReflectiveOperationException failure) {
                throw new AssertionError(failure);
            }
        }
    }

    private static void refused(String reason, Task<Object> task) {
        SituException failure =
                Check.fails(SituException.class, () -> Situ.devices().get(0).call(task), reason);
        Check.contains(Arrays.toString(failure.getStackTrace()), "Refusals.lambda");
    }

    public void threads() {
        refused("no threads", () -> new Thread());
        refused("cannot wait", () -> {
            new Semaphore(0).acquireUninterruptibly();
            return null;
        });
    }

    public void files() {
        refused("no files", () -> new File("data").exists());
        refused("no files", () -> Path.of("data"));
    }

    public void reflection() {
        refused("no general reflection", () -> Counter.class.getDeclaredFields());
        refused("no general reflection", () -> MethodHandles.lookup());
    }

    public void natives() {
        refused("native methods", () -> new Inflater());
        refused("no process", () -> Runtime.getRuntime().freeMemory());
    }

    public void objectsOfTheHost() {
        refused("no general reflection", () -> Counter.NAMES.get(String.class));
        refused("only on an instance field", () -> {
            try {
                return Counter.TOTAL.get();
            } catch (RuntimeException swallowed) {
                return swallowed;
            }
        });
    }

    public void situItself() {
        refused("only on the host", () -> Situ.devices());
    }
}
