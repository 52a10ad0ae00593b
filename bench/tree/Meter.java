import java.io.IOException;

/** Counts the last-level cache misses of this process. */
interface Meter {
    record Misses(long loads, long stores) {
        long total() {
            return loads + stores;
        }
    }

    /** Runs the first action to fill the cache, and counts during the second. */
    Misses count(Runnable filling, Runnable counted) throws IOException, InterruptedException;

    String method();

    static String processId() {
        return Long.toString(ProcessHandle.current().pid());
    }
}
