package model;

import harness.Check;
import java.io.File;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.ReentrantLock;
import java.util.zip.CRC32;
import situ.Situ;
import situ.SituException;
import situ.Task;

/** What docs/java.md says that a device cannot run fails with its reason and the caller's line. */
public class Refusals {
    static final class Counter {
        static final AtomicIntegerFieldUpdater<Counter> UPDATER =
                AtomicIntegerFieldUpdater.newUpdater(Counter.class, "count");

        volatile int count;
    }

    private static void refused(String reason, Task<Object> task) {
        SituException failure =
                Check.fails(SituException.class, () -> Situ.devices().get(0).call(task), reason);
        Check.contains(Arrays.toString(failure.getStackTrace()), "Refusals.lambda");
    }

    public void threads() {
        refused("no threads", () -> Thread.currentThread());
        refused("no threads", () -> new ReentrantLock().tryLock());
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
        refused("native methods", () -> {
            new CRC32().update(1);
            return null;
        });
        refused("no process", () -> Runtime.getRuntime().freeMemory());
    }

    public void offsetsOfTheHost() {
        refused("no raw access", () -> {
            try {
                return Counter.UPDATER.incrementAndGet(new Counter());
            } catch (RuntimeException swallowed) {
                return swallowed;
            }
        });
    }

    public void situItself() {
        refused("only on the host", () -> Situ.devices());
    }
}
