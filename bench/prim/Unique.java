import situ.LongArray;

/** UNI. */
final class Unique {
    static int run(LongArray values, LongArray unique) {
        int count = 0;
        for (int i = 0; i < values.length(); i++) {
            if (i == 0 || values.get(i) != values.get(i - 1)) {
                unique.set(count++, values.get(i));
            }
        }
        return count;
    }
}
