import situ.IntArray;
import situ.LongArray;

/** BS. */
final class BinarySearch {
    static void run(long[] keys, LongArray queries, IntArray places) {
        for (int i = 0; i < queries.length(); i++) {
            places.set(i, find(keys, queries.get(i)));
        }
    }

    private static int find(long[] keys, long key) {
        int low = 0;
        int high = keys.length - 1;
        while (low <= high) {
            int middle = (low + high) / 2;
            if (keys[middle] == key) {
                return middle;
            } else if (keys[middle] < key) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -1;
    }
}
