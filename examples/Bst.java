import java.util.List;
import java.util.Random;
import situ.Device;
import situ.Situ;
import situ.Stats;

/**
 * The binary search tree of Huang and Ugawa. The top of the tree is on the host and its subtrees are on the
 * devices; only createNode knows that.
 *
 * <p>Usage: situ run examples/Bst.java [KEYS [LOOKUPS]]
 */
public class Bst {
    static final int HOST_LEVELS = 12;
    static final int STEPS = 10;

    abstract static class TreeNode {
        private final int key;
        private int value;
        private TreeNode left;
        private TreeNode right;

        TreeNode(int key, int value) {
            this.key = key;
            this.value = value;
        }

        abstract TreeNode createNode(int k, int v);

        int search(int k) {
            if (k == key) {
                return value;
            }
            if (k < key) {
                if (left != null) {
                    return left.search(k);
                }
            } else if (right != null) {
                return right.search(k);
            }
            return -1;
        }

        void insert(int k, int v) {
            if (k == key) {
                value = v;
            } else if (k < key) {
                if (left == null) {
                    left = createNode(k, v);
                } else {
                    left.insert(k, v);
                }
            } else if (right == null) {
                right = createNode(k, v);
            } else {
                right.insert(k, v);
            }
        }

        /** How many nodes a search visits. */
        int visits(int k) {
            TreeNode next = k < key ? left : right;
            return k == key || next == null ? 1 : 1 + next.visits(k);
        }
    }

    /** Its children live where it does, on a device or on the host. */
    static class PlainNode extends TreeNode {
        PlainNode(int key, int value) {
            super(key, value);
        }

        @Override
        TreeNode createNode(int k, int v) {
            return new PlainNode(k, v);
        }
    }

    /** A node near the root. Below the last such level, the devices take the subtrees in turn. */
    static class TopNode extends TreeNode {
        private static int subtrees;
        private final int level;

        TopNode(int key, int value, int level) {
            super(key, value);
            this.level = level;
        }

        @Override
        TreeNode createNode(int k, int v) {
            if (level < HOST_LEVELS) {
                return new TopNode(k, v, level + 1);
            }
            List<Device> devices = Situ.devices();
            return devices.get(subtrees++ % devices.size()).create(PlainNode.class, k, v);
        }
    }

    public static void main(String[] args) {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        int lookups = args.length > 1 ? Integer.parseInt(args[1]) : 100_000;
        if (size < 1 || lookups < 0) {
            throw new IllegalArgumentException("the tree needs a key, and look-ups cannot be negative");
        }
        Random random = new Random(1);
        int[] keys = random.ints(size).toArray();
        int[] queries = new int[lookups];
        for (int i = 0; i < lookups; i++) {
            queries[i] = i % 2 == 0 ? keys[random.nextInt(size)] : random.nextInt();
        }

        TreeNode root = new TopNode(keys[0], 0, 1);
        for (int step = 0; step < STEPS; step++) {
            int from = (int) ((long) size * step / STEPS);
            int to = (int) ((long) size * (step + 1) / STEPS);
            showProgress("Inserting keys: " + 100 * step / STEPS + "%");
            Situ.batch(() -> insertAll(root, keys, from, to));
        }

        showProgress("Searching");
        Stats before = Situ.stats();
        int[] answers = Situ.map(queries, k -> root.search(k));
        Stats cost = Situ.stats().minus(before);

        showProgress("Checking against a tree on the host");
        TreeNode hostRoot = new PlainNode(keys[0], 0);
        insertAll(hostRoot, keys, 0, size);
        int found = 0;
        long deviceVisits = 0;
        for (int i = 0; i < lookups; i++) {
            if (answers[i] != hostRoot.search(queries[i])) {
                throw new AssertionError("the trees differ at key " + queries[i]);
            }
            found += answers[i] >= 0 ? 1 : 0;
            deviceVisits += Math.max(0, hostRoot.visits(queries[i]) - HOST_LEVELS);
        }

        showProgress("");
        System.out.printf("%,d keys: the top %d levels on the host, %,d subtrees on %d devices%n", size,
                HOST_LEVELS, TopNode.subtrees, Situ.devices().size());
        System.out.printf(
                "%,d look-ups, %,d found, %d launches: every answer agrees with the host-only tree%n",
                lookups, found, cost.launches());
        if (cost.instructions() > 0 && deviceVisits > 0) {
            System.out.printf("%.1f instructions and %.2f DMAs per visited DPU node (simulated)%n",
                    (double) cost.instructions() / deviceVisits, (double) cost.dmaCount() / deviceVisits);
        }
    }

    static void insertAll(TreeNode root, int[] keys, int from, int to) {
        for (int i = from; i < to; i++) {
            root.insert(keys[i], i);
        }
    }

    static void showProgress(String text) {
        if (System.console() != null) {
            System.err.printf("\r%-40s\r", text);
        }
    }
}
