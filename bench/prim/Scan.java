import situ.LongArray;

/** SCAN. */
final class Scan {
    static void run(LongArray values, LongArray sums) {
        long sum = 0;
        for (int i = 0; i < values.length(); i++) {
            sum += values.get(i);
            sums.set(i, sum);
        }
    }
}
