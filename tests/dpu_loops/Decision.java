import situ.IntArray;
import situ.Situ;

/** Checks how many nests `--offload auto` gives to the DPUs. Usage: Decision COUNT */
final class Decision {
    private static final int SIZE = 1 << 22;

    private static int sum(IntArray values) {
        int total = 0;
        for (int i = 0; i < SIZE; i++) {
            total += values.get(i);
        }
        return total;
    }

    public static void main(String[] arguments) {
        try (IntArray values = IntArray.allocate(SIZE)) {
            values.set(SIZE / 2, 7);
            int total = sum(values);
            long offloaded = Situ.stats().offloadedNests();
            if (total != 7 || offloaded != Long.parseLong(arguments[0])) {
                throw new AssertionError(
                        "the sum is " + total + ", and " + offloaded + " nests were offloaded");
            }
        }
    }
}
