import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import situ.Independent;
import situ.IntArray;

/** General loops whose iterations, or whose threads, share more than they seem to. */
final class Sharing {
    private static final int LENGTH = 200_000;

    private static long[] results;

    private Sharing() {}

    static void parallelUpdatesUnderALock(Data data) {
        IntArray a = data.ints(0, 3, LENGTH);
        IntArray counts = data.ints(0, 0, 4);
        Lock lock = new ReentrantLock();
        IntStream.range(0, LENGTH).parallel().forEach(i -> {
            lock.lock();
            counts.set(a.get(i), counts.get(a.get(i)) + 1);
            lock.unlock();
        });
    }

    static void independentWritesAtARareCursor(Data data) {
        IntArray a = data.ints(0, 99, LENGTH);
        IntArray kept = data.ints(0, 0, LENGTH);
        StringBuilder marks = new StringBuilder();
        for (@Independent int i = 0; i < LENGTH; i++) {
            if (i > LENGTH / 10 && a.get(i) == 0) {
                kept.set(marks.append('x').length(), i);
            }
        }
    }

    private static long earlierResult(int i) {
        return i > LENGTH - 100 ? results[i - LENGTH / 2] : 0;
    }

    static Object lateIterationsReachResultsThroughAStatic(Data data) {
        IntArray a = data.ints(1, 9, LENGTH);
        long[] own = new long[LENGTH];
        results = own;
        for (int i = 0; i < LENGTH; i++) {
            own[i] = List.of(a.get(i)).get(0) + earlierResult(i);
        }
        return own;
    }

    private static void writeAll(IntArray a, ByteArrayOutputStream bytes) {
        for (int i = 0; i < LENGTH; i++) {
            bytes.write(a.get(i));
        }
    }

    static Object threadsShareAStream(Data data) {
        IntArray a = data.ints(0, 99, LENGTH);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CompletableFuture<Void> other =
                CompletableFuture.runAsync(() -> writeAll(a, bytes), task -> new Thread(task).start());
        writeAll(a, bytes);
        other.join();
        return bytes.size();
    }

    static Object aClosedArrayKeepsItsLength(Data data) {
        List<Path> files = new ArrayList<>();
        for (int k = 1; k <= 12; k++) {
            files.add(data.file(""));
            IntArray.create(files.get(k - 1), k).close();
        }
        IntArray previous = null;
        long growth = 0;
        for (Path file : files) {
            try (IntArray a = IntArray.open(file)) {
                growth += a.get(0) + a.length() - (previous == null ? 0 : previous.length());
                previous = a;
            }
        }
        return growth;
    }

    /** The next write is outside the rows that were saved ahead, and then one fails. */
    static void denseWritesAreUndone(Data data) {
        IntArray a = data.ints(1, 99, 400, 500);
        for (int i = 0; i < 400; i++) {
            int[] row = new int[500];
            for (int j = 0; j < 500; j++) {
                row[j] = a.get(i, j);
                a.set(i == 150 ? 3 : i, j, 2 * row[j] + 9 / (i * 500 + j - 150_250));
            }
        }
    }
}
