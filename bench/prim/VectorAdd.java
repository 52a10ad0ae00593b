import situ.IntArray;

/** VA. */
final class VectorAdd {
    static void run(IntArray a, IntArray b, IntArray sum) {
        for (int i = 0; i < a.length(); i++) {
            sum.set(i, a.get(i) + b.get(i));
        }
    }
}
