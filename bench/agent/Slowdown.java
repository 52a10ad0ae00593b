import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.ToIntBiFunction;
import situ.Situ;

/**
 * How much the agent's guards slow code that touches no proxy. It searches two host-only trees in turn. The
 * class of one is rewritten, and has a proxy in use; that of the other is a copy that the agent leaves alone.
 *
 * <p>Usage: situ run bench/agent/Slowdown.java [KEYS]
 */
public class Slowdown {
    static final int QUERIES = 10_000;
    static final int ROUNDS = 61;
    static final int KEYS_AT_ONCE = 1000;

    public static class Node implements ToIntBiFunction<String, int[]> {
        final int key;
        final int value;
        Node left;
        Node right;

        public Node(int key) {
            this.key = key;
            this.value = key & 0xff;
        }

        void insert(int k) {
            Node child = k < key ? left : right;
            if (child != null) {
                child.insert(k);
            } else if (k < key) {
                left = new Node(k);
            } else {
                right = new Node(k);
            }
        }

        int search(int k) {
            Node child = k < key ? left : right;
            return k == key ? value : child == null ? -1 : child.search(k);
        }

        int walk(int k) {
            Node node = this;
            while (node != null && node.key != k) {
                node = k < node.key ? node.left : node.right;
            }
            return node == null ? -1 : node.value;
        }

        static int find(Node node, int k) {
            return node == null     ? -1
                    : node.key == k ? node.value
                                    : find(k < node.key ? node.left : node.right, k);
        }

        @Override
        public int applyAsInt(String style, int[] keys) {
            int sum = 0;
            for (int k : keys) {
                switch (style) {
                    case "insert" -> insert(k);
                    case "recursive method" -> sum += search(k);
                    case "loop over fields" -> sum += walk(k);
                    default -> sum += find(this, k);
                }
            }
            return sum;
        }
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        if (Situ.devices().get(0).create(Node.class, 7).search(7) != 7) {
            throw new AssertionError("the proxy is wrong");
        }
        Random random = new Random(1);
        int[] keys = random.ints(size).toArray();
        ToIntBiFunction<String, int[]> plain = plainRoot();
        ToIntBiFunction<String, int[]> guarded = new Node(0);
        // The trees grow in step, so that the collector lays both out alike; layout matters more than guards.
        for (int first = 0; first < size; first += KEYS_AT_ONCE) {
            int[] some = Arrays.copyOfRange(keys, first, Math.min(size, first + KEYS_AT_ONCE));
            plain.applyAsInt("insert", some);
            guarded.applyAsInt("insert", some);
        }
        System.gc();

        System.out.println(
                "Measured CPU time with guards over that without; median and quartiles of the rounds");
        for (String style : List.of("recursive method", "loop over fields", "static method")) {
            double[] ratios = new double[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                int[] queries = random.ints(QUERIES, 0, size).map(i -> keys[i]).toArray();
                ratios[round] = round % 2 == 0
                        ? nanos(guarded, style, queries) / nanos(plain, style, queries)
                        : 1 / nanos(plain, style, queries) * nanos(guarded, style, queries);
            }
            Arrays.sort(ratios);
            System.out.printf(Locale.ROOT, "%-18s %.3f (%.3f to %.3f)%n", style, ratios[ROUNDS / 2],
                    ratios[ROUNDS / 4], ratios[3 * ROUNDS / 4]);
        }
    }

    static double nanos(ToIntBiFunction<String, int[]> tree, String style, int[] queries) {
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        int sum = tree.applyAsInt(style, queries);
        long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        if (sum != Arrays.stream(queries).map(k -> k & 0xff).sum()) {
            throw new AssertionError("a search is wrong");
        }
        return end - start;
    }

    /** The agent skips Situ's own packages, so the copy gets a name there, of the same length. */
    @SuppressWarnings("unchecked")
    static ToIntBiFunction<String, int[]> plainRoot() throws IOException, ReflectiveOperationException {
        byte[] copy;
        try (InputStream file = Node.class.getResourceAsStream("Slowdown$Node.class")) {
            String original = new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
            copy = original.replace("Slowdown$Node", "situ/raw$Node").getBytes(StandardCharsets.ISO_8859_1);
        }
        Class<?> type = new ClassLoader() {
            Class<?> define() {
                return defineClass(null, copy, 0, copy.length);
            }
        }.define();
        return (ToIntBiFunction<String, int[]>) type.getConstructor(int.class).newInstance(0);
    }
}
