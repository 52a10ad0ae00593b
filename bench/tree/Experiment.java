import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import situ.Situ;
import situ.Stats;
import situ.internal.Native;
import situ.internal.Session;

/**
 * Asks the same queries of a tree on the host and of its split copy. Arguments: speed|perf|callgrind NODES
 * QUERIES
 */
public final class Experiment {
    private static final int WARM_UP_ROUNDS = 3;

    private final Random random = new Random(1);
    private final int size;
    private final int queryCount;
    private final TreeNode hostTree;
    private final SplitTree split;

    private Experiment(int size, int queryCount, boolean isEmulated) {
        this.size = size;
        this.queryCount = queryCount;
        long start = System.nanoTime();
        Blueprint blueprint = isEmulated ? new Blueprint(size) : null;
        hostTree = isEmulated ? blueprint.grow() : TreeNode.grow(size);
        long grown = System.nanoTime();
        split = new SplitTree(hostTree, size, isEmulated ? blueprint::ship : SplitTree::copyEach);
        System.out.printf(
                "%,d nodes, grown in %.0f s and split in %.0f s: %,d on the host, the rest in %,d subtrees, at most %,d on a device%n",
                size, (grown - start) / 1e9, (System.nanoTime() - grown) / 1e9, split.hostNodes,
                split.subtrees, split.fullestDevice());
        System.gc();
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            int[] queries = newQueries();
            check(askHost(queries), askSplit(queries));
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Experiment experiment = new Experiment(
                Integer.parseInt(args[1]), Integer.parseInt(args[2]), args[0].equals("callgrind"));
        if (args[0].equals("speed")) {
            experiment.reportSpeed();
        } else {
            experiment.reportMisses(args[0].equals("perf") ? new PerfMeter() : new CallgrindMeter());
        }
    }

    /** Keys that are in the tree, drawn evenly. Each round has its own, so that no cache remembers them. */
    private int[] newQueries() {
        return random.ints(queryCount, 0, size).map(TreeNode::keyOf).toArray();
    }

    private int[] askHost(int[] queries) {
        int[] answers = new int[queries.length];
        for (int i = 0; i < queries.length; i++) {
            answers[i] = hostTree.search(queries[i]);
        }
        return answers;
    }

    private int[] askSplit(int[] queries) {
        TreeNode root = split.root;
        return Situ.map(queries, k -> root.search(k));
    }

    private static void check(int[] expected, int[] actual) {
        if (!Arrays.equals(expected, actual)) {
            throw new AssertionError("the trees give different answers");
        }
    }

    private void reportSpeed() {
        int[] queries = newQueries();
        Stats before = Situ.stats();
        long start = System.nanoTime() - Native.launchNanos(Session.id());
        int[] answers = askSplit(queries);
        double splitHostNanos = System.nanoTime() - Native.launchNanos(Session.id()) - start;
        Stats cost = Situ.stats().minus(before);
        start = System.nanoTime();
        int[] expected = askHost(queries);
        double hostNanos = System.nanoTime() - start;
        check(expected, answers);

        System.out.printf(
                "%,d queries on %d devices, all answers equal: %d launches, %.1f bytes moved per query (counted)%n",
                queryCount, Situ.devices().size(), cost.launches(),
                (double) (cost.bytesToDevice() + cost.bytesFromDevice()) / queryCount);
        reportNodeCosts(queries, cost);
        printRate("host-only tree, one thread (measured)", hostNanos);
        printRate("split tree: the host's share (measured)", splitHostNanos);
        printRate("split tree: the DPUs' share (simulated, modelled)", cost.simulatedNanos());
        printRate("split tree: both, one after the other", splitHostNanos + cost.simulatedNanos());
        System.out.printf(
                "the split tree answers %.2f times as many queries a second as the host-only tree%n",
                hostNanos / (splitHostNanos + cost.simulatedNanos()));
    }

    /** A launch counts only its slowest DPU's cycles, so each DPU is also asked its queries alone. */
    private void reportNodeCosts(int[] queries, Stats together) {
        double visits = Arrays.stream(queries).mapToLong(key -> split.deviceVisits(hostTree, key)).sum();
        Stats before = Situ.stats();
        Arrays.stream(queries)
                .boxed()
                .collect(Collectors.groupingBy(split::deviceOf))
                .values()
                .forEach(keys -> askSplit(keys.stream().mapToInt(key -> key).toArray()));
        long cyclesAlone = Situ.stats().minus(before).cycles();
        System.out.printf(
                "%.1f DPU nodes visited per query; per visited node (simulated):%n", visits / queryCount);
        System.out.printf(
                "  %.2f instructions, %.3f DMAs, %.1f cycles; %.1f cycles with the wait for the slowest DPU%n",
                together.instructions() / visits, together.dmaCount() / visits, cyclesAlone / visits,
                together.cycles() * Situ.devices().size() / visits);
    }

    private void printRate(String what, double nanos) {
        System.out.printf("  %-52s %6.3f us per query, %,11.0f queries a second%n", what,
                nanos / 1e3 / queryCount, queryCount * 1e9 / nanos);
    }

    private void reportMisses(Meter meter) throws IOException, InterruptedException {
        int[] filling = newQueries();
        int[] queries = newQueries();
        int[][] answers = new int[2][];
        Meter.Misses host = meter.count(() -> askHost(filling), () -> answers[0] = askHost(queries));
        Meter.Misses pim = meter.count(() -> askSplit(filling), () -> answers[1] = askSplit(queries));
        check(answers[0], answers[1]);
        System.out.printf("the host's last-level cache misses per query (%s)%n", meter.method());
        System.out.printf("  %-16s %8s %8s %8s%n", "", "loads", "stores", "total");
        printMisses("host-only tree", host);
        printMisses("split tree", pim);
        System.out.printf("the split tree misses %.3f times as often as the host-only tree%n",
                (double) pim.total() / host.total());
    }

    private void printMisses(String what, Meter.Misses misses) {
        double count = queryCount;
        System.out.printf("  %-16s %8.2f %8.2f %8.2f%n", what, misses.loads() / count,
                misses.stores() / count, misses.total() / count);
    }
}
