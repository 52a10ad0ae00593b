package model;

import harness.Check;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import situ.Situ;
import situ.Stats;

/**
 * Bounds on what a search in a tree costs. Instructions, DMAs and cycles are exact counts of the simulator.
 */
public class Costs {
    interface Tree {
        int search(int key);

        void insert(int key);
    }

    /** With getters, as in the paper. */
    static class PaperNode implements Tree {
        private final int key;
        private final int value;
        private PaperNode left;
        private PaperNode right;

        PaperNode(int key) {
            this.key = key;
            this.value = key & 0xffff;
        }

        int getKey() {
            return key;
        }

        int getValue() {
            return value;
        }

        PaperNode getLeft() {
            return left;
        }

        PaperNode getRight() {
            return right;
        }

        @Override
        public int search(int k) {
            if (k == getKey()) {
                return getValue();
            }
            if (k < getKey()) {
                if (getLeft() != null) {
                    return getLeft().search(k);
                }
            } else if (getRight() != null) {
                return getRight().search(k);
            }
            return -1;
        }

        @Override
        public void insert(int k) {
            PaperNode child = k < key ? left : right;
            if (child != null) {
                child.insert(k);
            } else if (k < key) {
                left = new PaperNode(k);
            } else {
                right = new PaperNode(k);
            }
        }

        boolean contains(int k) {
            if (k < key) {
                return left != null && left.contains(k);
            }
            return k == key || right != null && right.contains(k);
        }

        int visits(int k) {
            PaperNode child = k < key ? left : right;
            return k == key || child == null ? 1 : 1 + child.visits(k);
        }
    }

    /** With the fields in another order and among others, and a loop. */
    static class LoopNode implements Tree {
        LoopNode right;
        long unused;
        int value;
        boolean colour;
        LoopNode left;
        int key;

        LoopNode(int key) {
            this.key = key;
            this.value = key & 0xffff;
        }

        @Override
        public int search(int k) {
            for (LoopNode node = this; node != null; node = k < node.key ? node.left : node.right) {
                if (node.key == k) {
                    return node.value;
                }
            }
            return -1;
        }

        @Override
        public void insert(int k) {
            LoopNode child = k < key ? left : right;
            if (child != null) {
                child.insert(k);
            } else if (k < key) {
                left = new LoopNode(k);
            } else {
                right = new LoopNode(k);
            }
        }
    }

    static final int SINGLE_CALLS = 100;

    final int[] keys = new Random(5).ints(30_000).toArray();
    final int[] queries = IntStream.range(0, 4000).map(i -> keys[i * 7] + i % 2).toArray();
    final PaperNode oracle = filled(new PaperNode(0));

    private <T extends Tree> T filled(T tree) {
        IntStream.of(keys).forEach(tree::insert);
        return tree;
    }

    private double visits(int count) {
        return IntStream.of(queries).limit(count).map(oracle::visits).sum();
    }

    private void checkBounds(Tree local) {
        Tree tree = Situ.devices().get(2).copyOf(local);
        int[] expected = IntStream.of(queries).map(oracle::search).toArray();
        Runnable batch = () -> Check.equal(expected, Situ.map(queries, k -> tree.search(k)));
        batch.run();
        Stats batched = Check.cost(batch);
        Stats single =
                Check.cost(()
                                   -> IntStream.range(0, SINGLE_CALLS)
                                           .forEach(i -> Check.equal(expected[i], tree.search(queries[i]))));

        Check.atMost(1, batched.launches(), "launches");
        Check.atMost(32, (double) (batched.bytesToDevice() + batched.bytesFromDevice()) / queries.length,
                "bytes a query");
        double visits = visits(queries.length);
        if (System.getProperty("situ.engine", "compiler").equals("interpreter")) {
            Check.atMost(500, batched.instructions() / visits, "interpreted instructions a node");
            return;
        }
        Check.atMost(10, batched.instructions() / visits, "batched instructions a node");
        Check.atMost(1.15, batched.dmaCount() / visits, "batched DMAs a node");
        Check.atMost(62, batched.cycles() / visits, "batched cycles a node");
        Check.atMost(20, single.instructions() / visits(SINGLE_CALLS), "instructions a node");
        Check.atMost(1.5, single.dmaCount() / visits(SINGLE_CALLS), "DMAs a node");
    }

    public void recursionWithGetters() {
        checkBounds(oracle);
    }

    public void recursionInACondition() {
        PaperNode tree = Situ.devices().get(2).copyOf(oracle);
        List<Integer> inputs = IntStream.of(queries).boxed().toList();
        List<Boolean> expected = inputs.stream().map(oracle::contains).toList();
        int[] steps = {0};
        Stats cost = secondCost(
                () -> Check.equal(expected, Situ.map(inputs, k -> ++steps[0] > 0 && tree.contains(k))));
        Check.equal(2 * queries.length, steps[0]);
        Check.atMost(1, cost.launches(), "launches");
        if (System.getProperty("situ.engine", "compiler").equals("compiler")) {
            Check.atMost(10, cost.instructions() / visits(queries.length), "instructions a node");
        }
    }

    static class Table {
        final int[] cells = new int[4096];
        final int[] steps = new int[4096];

        void advance() {
            for (int i = 0; i < cells.length; i++) {
                cells[i] += steps[i] + i;
            }
        }

        int bump(int index) {
            return ++cells[index];
        }
    }

    private static Stats secondCost(Runnable action) {
        action.run();
        return Check.cost(action);
    }

    public void loopsAreTiledAndWritersStayAlone() {
        Table table = Situ.devices().get(2).create(Table.class);
        double dmas = secondCost(table::advance).dmaCount() / 4096.0;
        double instructions =
                secondCost(() -> Situ.map(new int[100], k -> table.bump(k))).instructions() / 100.0;
        Check.equal(2 * 4095 + 1, table.bump(4095));
        if (System.getProperty("situ.engine", "compiler").equals("compiler")) {
            Check.atMost(0.15, dmas, "DMAs an element");
            Check.atMost(150, instructions, "instructions a call that writes");
        }
    }

    public void loopWithOtherFields() {
        checkBounds(filled(new LoopNode(0)));
    }
}
