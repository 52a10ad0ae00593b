package programs;

/** What the programs of generator/Generator.java work on. No reference in it is ever null. */
abstract class GeneratedState {
    static class Node {
        byte b;
        long l;
        Node left;
        short s;
        int i;
        Node right;
        char c;
        double d;
        int[] row;

        int mix(int x) {
            return i += x;
        }
    }

    static class Other extends Node {
        @Override
        int mix(int x) {
            return left.i ^= x + s;
        }
    }

    Node[] nodes = {new Node(), new Node(), new Other(), new Node()};
    int[] ints = {3, -1, 0, 1 << 31, 77, 65536, -9, 12};
    long[] longs = {1L << 63, -1, 5, 1L << 32};
    byte[] bytes = new byte[16];
    int caught;

    GeneratedState() {
        for (int k = 0; k < nodes.length; k++) {
            nodes[k].left = nodes[(k + 1) % nodes.length];
            nodes[k].right = nodes[k / 2];
            nodes[k].row = k == 1 ? new int[ints.length] : ints;
        }
    }

    static Node link(Node left, Node right) {
        Node node = (left.i & 1) == 0 ? new Node() : new Other();
        node.left = left;
        node.right = right;
        node.row = right.row;
        return node;
    }

    Object state(Node start, Object... locals) {
        long[][] visited = new long[12][];
        Node p = start;
        for (int k = 0; k < visited.length; k++) {
            visited[k] = new long[] {p.b, p.s, p.c, p.i, p.l, p.row[k & 7], Double.doubleToLongBits(p.d)};
            p = k < nodes.length ? nodes[k] : k % 3 == 0 ? p.right : p.left;
        }
        return new Object[] {locals, visited, ints, longs, bytes, caught};
    }
}
