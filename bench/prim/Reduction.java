import situ.LongArray;

/** RED. */
final class Reduction {
    static long run(LongArray values) {
        long sum = 0;
        for (int i = 0; i < values.length(); i++) {
            sum += values.get(i);
        }
        return sum;
    }
}
