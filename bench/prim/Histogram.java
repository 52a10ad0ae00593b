import situ.IntArray;

/** HST, of 12-bit pixels. */
final class Histogram {
    static int[] run(IntArray pixels, int bins) {
        int[] counts = new int[bins];
        for (int i = 0; i < pixels.length(); i++) {
            counts[pixels.get(i) * bins >> 12]++;
        }
        return counts;
    }
}
