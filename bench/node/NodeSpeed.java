import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import situ.IntArray;
import situ.Situ;

/** What a device costs: its start, a call after various pauses, a bulk read of a file, and idling. */
public final class NodeSpeed {
    private static final int FILE_INTS = 32 << 20;

    static final class Counter {
        private int count;

        int next() {
            return ++count;
        }
    }

    private NodeSpeed() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        long started = System.nanoTime();
        Situ.devices();
        System.out.printf("start: %.2f s%n", (System.nanoTime() - started) / 1e9);
        Counter counter = Situ.devices().get(0).create(Counter.class);
        medianMicros(counter, 5000, 0);
        System.out.printf("a call, back to back: %.1f us%n", medianMicros(counter, 5000, 0));
        System.out.printf("a call after 1 ms: %.0f us%n", medianMicros(counter, 200, 1));
        System.out.printf("a call after 100 ms: %.0f us%n", medianMicros(counter, 11, 100));
        System.out.printf("bulk read of a file: %.0f MB/s%n", bulkMegabytesPerSecond());
        System.out.printf("idle, all nodes and their launcher: %.1f%% of a core%n", idlePercent());
    }

    private static double medianMicros(Counter counter, int calls, long pauseMillis)
            throws InterruptedException {
        long[] nanos = new long[calls];
        for (int i = 0; i < calls; i++) {
            if (pauseMillis > 0) {
                Thread.sleep(pauseMillis);
            }
            long started = System.nanoTime();
            counter.next();
            nanos[i] = System.nanoTime() - started;
        }
        Arrays.sort(nanos);
        return nanos[calls / 2] / 1e3;
    }

    private static double bulkMegabytesPerSecond() throws IOException {
        Path file = Files.createTempFile("node-speed", ".npy");
        try (IntArray array = IntArray.create(file, FILE_INTS)) {
            long best = Long.MAX_VALUE;
            for (int i = 0; i < 3; i++) {
                long started = System.nanoTime();
                array.toArray();
                best = Math.min(best, System.nanoTime() - started);
            }
            return 1e3 * FILE_INTS * Integer.BYTES / best;
        } finally {
            Files.delete(file);
        }
    }

    private static double idlePercent() throws IOException, InterruptedException {
        List<ProcessHandle> others = ProcessHandle.current().descendants().toList();
        Duration idle = Duration.ofSeconds(4);
        Thread.sleep(200);
        long before = busyNanos(others);
        Thread.sleep(idle.toMillis());
        return 100.0 * (busyNanos(others) - before) / idle.toNanos();
    }

    private static long busyNanos(List<ProcessHandle> processes) throws IOException {
        long sum = 0;
        for (ProcessHandle process : processes) {
            for (File thread : Path.of("/proc/" + process.pid() + "/task").toFile().listFiles()) {
                sum += Long.parseLong(Files.readString(thread.toPath().resolve("schedstat")).split(" ")[0]);
            }
        }
        return sum;
    }
}
