import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import situ.Device;
import situ.Situ;
import situ.Stats;

/**
 * What ordinary Java costs on one simulated DPU. Each figure is a difference of two calls, so it is exact.
 */
public final class CodeCosts {
    private static final int LENGTH = 4096;

    /** Its methods run their loop that many times. */
    static class Work {
        final int[] left = new Random(1).ints(LENGTH).toArray();
        final int[] right = new Random(2).ints(LENGTH).toArray();
        final int[] out = new int[LENGTH];
        final byte[] bytes = new byte[LENGTH];
        final long[] counts = new long[256];
        final double[] doubles = new Random(3).doubles(LENGTH, -1000, 1000).toArray();
        final float[] floats = new float[LENGTH];

        Work() {
            for (int i = 0; i < LENGTH; i++) {
                floats[i] = (float) doubles[i];
            }
        }

        long sum(int count) {
            int sum = 0;
            for (int i = 0; i < count; i++) {
                sum += left[i];
            }
            return sum;
        }

        long add(int count) {
            for (int i = 0; i < count; i++) {
                out[i] = left[i] + right[i];
            }
            return 0;
        }

        long fill(int count) {
            for (int i = 0; i < count; i++) {
                bytes[i] = (byte) i;
            }
            return 0;
        }

        long histogram(int count) {
            for (int i = 0; i < count; i++) {
                counts[left[i] & 255]++;
            }
            return 0;
        }

        long floats(int count, char operator) {
            long bits = 0;
            for (int i = 1; i < count; i++) {
                float a = floats[i - 1];
                float b = floats[i];
                bits ^= Float.floatToRawIntBits(operator == '+' ? a + b
                                : operator == '*'               ? a * b
                                : operator == '/'               ? a / b
                                                                : a);
            }
            return bits;
        }

        long doubles(int count, char operator) {
            long bits = 0;
            for (int i = 1; i < count; i++) {
                double a = doubles[i - 1];
                double b = doubles[i];
                bits ^= Double.doubleToRawLongBits(operator == '+' ? a + b
                                : operator == '*'                  ? a * b
                                : operator == '/'                  ? a / b
                                                                   : a);
            }
            return bits;
        }

        long hotLoop(int count, boolean amidMuchCode) {
            long state = amidMuchCode ? muchCode() : 1;
            for (int i = 0; i < count; i++) {
                state = (state ^ state >>> 7) + (state << 3) + i;
            }
            return state + (amidMuchCode ? muchCode() : 1);
        }

        private long muchCode() {
            TreeMap<String, BigDecimal> map = new TreeMap<>();
            for (String word : "7.25 1e9 -3 0.0625".split("\\s+")) {
                map.put(word.toUpperCase(),
                        new BigDecimal(word).divide(new BigDecimal("0.7"), MathContext.DECIMAL128));
            }
            return map.values().stream().map(BigDecimal::toString).sorted().toList().hashCode();
        }
    }

    static class Node {
        final int key;
        Node left;
        Node right;

        Node(int key) {
            this.key = key;
        }

        static Node with(Node node, int key) {
            if (node == null) {
                return new Node(key);
            }
            if (key < node.key) {
                node.left = with(node.left, key);
            } else if (key > node.key) {
                node.right = with(node.right, key);
            }
            return node;
        }

        int search(int wanted) {
            if (wanted == key) {
                return key;
            }
            Node child = wanted < key ? left : right;
            return child == null ? -1 : child.search(wanted);
        }

        int visits(int wanted) {
            Node child = wanted < key ? left : right;
            return wanted == key || child == null ? 1 : 1 + child.visits(wanted);
        }
    }

    private CodeCosts() {}

    /** Of a second run, so that all code is compiled. */
    private static Stats cost(Runnable action) {
        action.run();
        Stats before = Situ.stats();
        action.run();
        return Situ.stats().minus(before);
    }

    private static void print(String name, Stats cost, double count) {
        System.out.printf("%-44s %12.2f %8.3f %10.1f%n", name, cost.instructions() / count,
                cost.dmaCount() / count, cost.cycles() / count);
    }

    private static Stats loopCost(IntToLongFunction loop) {
        loop.applyAsLong(LENGTH);
        return cost(() -> loop.applyAsLong(LENGTH)).minus(cost(() -> loop.applyAsLong(0)));
    }

    private static void tree(Device device) {
        int[] keys = new Random(5).ints(30_000).toArray();
        int[] queries = IntStream.range(0, 8000).map(i -> keys[i * 3] + i % 2).toArray();
        Node local = new Node(0);
        IntStream.of(keys).forEach(key -> Node.with(local, key));
        Node tree = device.copyOf(local);
        print("tree node, a call at a time",
                cost(() -> IntStream.of(queries).limit(200).forEach(tree::search)),
                IntStream.of(queries).limit(200).map(local::visits).sum());
        print("tree node, batched", cost(() -> Situ.map(queries, key -> tree.search(key))),
                IntStream.of(queries).map(local::visits).sum());
    }

    private static void loops(Work work) {
        print("sum of an int[]", loopCost(work::sum), LENGTH);
        print("out[i] = left[i] + right[i]", loopCost(work::add), LENGTH);
        print("fill of a byte[]", loopCost(work::fill), LENGTH);
        print("histogram", loopCost(work::histogram), LENGTH);
        for (char operator : "+*/".toCharArray()) {
            print("float " + operator,
                    loopCost(n -> work.floats(n, operator)).minus(loopCost(n -> work.floats(n, ' '))),
                    LENGTH - 1);
            print("double " + operator,
                    loopCost(n -> work.doubles(n, operator)).minus(loopCost(n -> work.doubles(n, ' '))),
                    LENGTH - 1);
        }
        print("hot loop, alone", loopCost(n -> work.hotLoop(100 * n, false)), 100 * LENGTH);
        print("hot loop, amid more code than IRAM holds", loopCost(n -> work.hotLoop(100 * n, true)),
                100 * LENGTH);
    }

    public static void main(String[] args) {
        Device device = Situ.devices().get(0);
        System.out.printf("%-44s %12s %8s %10s%n", "simulated, for each", "instructions", "DMAs", "cycles");
        tree(device);
        if (!System.getProperty("situ.engine", "compiler").equals("interpreter")) {
            loops(device.copyOf(new Work()));
        }
    }
}
