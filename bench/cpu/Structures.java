import java.util.Random;

/** Workloads of a program's own objects: allocation, pointer chasing and virtual calls. */
final class Structures {
    private Structures() {}

    private static final class Node {
        private int key;
        private Node left;
        private Node right;

        static Node full(int depth) {
            Node node = new Node();
            if (depth > 0) {
                node.left = full(depth - 1);
                node.right = full(depth - 1);
            }
            return node;
        }

        int size() {
            return 1 + (left == null ? 0 : left.size()) + (right == null ? 0 : right.size());
        }

        static Node insert(Node node, int key) {
            if (node == null) {
                Node leaf = new Node();
                leaf.key = key;
                return leaf;
            }
            if (key < node.key) {
                node.left = insert(node.left, key);
            } else if (key > node.key) {
                node.right = insert(node.right, key);
            }
            return node;
        }

        static boolean contains(Node root, int key) {
            Node node = root;
            while (node != null && node.key != key) {
                node = key < node.key ? node.left : node.right;
            }
            return node != null;
        }
    }

    static long shortLivedTrees(int depth, int count) {
        Node kept = Node.full(depth + 2);
        long nodes = 0;
        for (int i = 0; i < count; i++) {
            nodes += Node.full(depth).size();
        }
        return nodes + kept.size();
    }

    static long searchTree(int keys, int searches) {
        Random random = new Random(1);
        Node root = null;
        for (int i = 0; i < keys; i++) {
            root = Node.insert(root, random.nextInt(2 * keys));
        }
        long found = 0;
        for (int i = 0; i < searches; i++) {
            found += Node.contains(root, random.nextInt(2 * keys)) ? 1 : 0;
        }
        return found;
    }

    private interface Expression {
        long value(long variable);
    }

    private record Constant(long number) implements Expression {
        @Override
        public long value(long variable) {
            return number;
        }
    }

    private record Sum(Expression left, Expression right) implements Expression {
        @Override
        public long value(long variable) {
            return left.value(variable) + right.value(variable);
        }
    }

    private record Product(Expression left, Expression right) implements Expression {
        @Override
        public long value(long variable) {
            return left.value(variable) * right.value(variable) + 1;
        }
    }

    private static Expression expression(Random random, int depth) {
        if (depth == 0) {
            return random.nextBoolean() ? new Constant(random.nextInt()) : variable -> variable;
        }
        Expression left = expression(random, depth - 1);
        Expression right = expression(random, depth - 1);
        return random.nextBoolean() ? new Sum(left, right) : new Product(left, right);
    }

    static long expressions(int depth, int evaluations) {
        Expression root = expression(new Random(2), depth);
        long sum = 0;
        for (int variable = 0; variable < evaluations; variable++) {
            sum += root.value(variable);
        }
        return sum;
    }
}
