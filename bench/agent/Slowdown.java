import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import situ.Situ;

/**
 * How much the agent's guards slow code that touches no proxy. It searches a host-only tree in JVMs with and
 * without the agent, in turn. With the agent, the tree's class also has a proxy in use.
 *
 * <p>Usage: situ run bench/agent/Slowdown.java [KEYS [PAIRS_OF_JVMS]]
 */
public class Slowdown {
    static final List<String> STYLES = List.of("recursive method", "loop over fields", "static method");
    static final int QUERIES = 200_000;
    static final int ROUNDS = 12;

    static class Node {
        final int key;
        final int value;
        Node left;
        Node right;

        Node(int key) {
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
    }

    public static void main(String[] args) throws IOException {
        String keys = args.length > 0 ? args[0] : "1000000";
        if (Boolean.getBoolean("child")) {
            measure(Integer.parseInt(keys));
            return;
        }
        double[][] best = new double[2][STYLES.size()];
        for (int run = 0; run < 2 * (args.length > 1 ? Integer.parseInt(args[1]) : 5); run++) {
            double[] nanos = child(run % 2 == 1, keys);
            double[] sofar = best[run % 2];
            Arrays.setAll(sofar, i -> sofar[i] == 0 ? nanos[i] : Math.min(sofar[i], nanos[i]));
        }
        System.out.println("Measured CPU time of a search, the best round of each kind of JVM");
        for (int i = 0; i < STYLES.size(); i++) {
            System.out.printf(Locale.ROOT, "%-18s plain %6.1f ns, with the agent %6.1f ns, ratio %.3f%n",
                    STYLES.get(i), best[0][i], best[1][i], best[1][i] / best[0][i]);
        }
    }

    static double[] child(boolean withAgent, String keys) throws IOException {
        String jar = System.getProperty("java.class.path").split(":")[0];
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Dchild=true",
                "-Dproxy=" + withAgent, "-cp", jar, System.getProperty("jdk.launcher.sourcefile"), keys));
        if (withAgent) {
            command.add(1, "-javaagent:" + jar);
        }
        Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        return process.inputReader().lines().mapToDouble(Double::parseDouble).toArray();
    }

    static void measure(int size) {
        if (Boolean.getBoolean("proxy") && Situ.devices().get(0).create(Node.class, 7).search(7) != 7) {
            throw new AssertionError("the proxy is wrong");
        }
        Random random = new Random(1);
        int[] keys = random.ints(size).toArray();
        int[] queries = random.ints(QUERIES, 0, size).map(i -> keys[i]).toArray();
        Node root = new Node(0);
        Arrays.stream(keys).forEach(root::insert);
        System.gc();
        int expected = Arrays.stream(queries).map(k -> k & 0xff).sum();
        for (IntUnaryOperator style :
                List.<IntUnaryOperator>of(root::search, root::walk, k -> Node.find(root, k))) {
            long least = Long.MAX_VALUE;
            for (int round = 0; round < ROUNDS; round++) {
                long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
                if (Arrays.stream(queries).map(style).sum() != expected) {
                    throw new AssertionError("a search is wrong");
                }
                least = Math.min(
                        least, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start);
            }
            System.out.println((double) least / QUERIES);
        }
    }
}
