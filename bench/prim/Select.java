import situ.LongArray;

/** SEL. */
final class Select {
    static int run(LongArray values, LongArray odd) {
        int count = 0;
        for (int i = 0; i < values.length(); i++) {
            if (values.get(i) % 2 != 0) {
                odd.set(count++, values.get(i));
            }
        }
        return count;
    }
}
