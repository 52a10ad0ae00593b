/** The node of Huang and Ugawa's binary search tree. It knows nothing of devices. */
final class TreeNode {
    private static final int KEYS_AT_ONCE = 64;

    final int key;
    final int value;
    TreeNode left;
    TreeNode right;

    TreeNode(int key, int value) {
        this.key = key;
        this.value = value;
    }

    /** A tree of that many nodes, made by inserting scattered keys one after another. */
    static TreeNode grow(int size) {
        TreeNode root = new TreeNode(keyOf(0), 0);
        TreeNode[] parents = new TreeNode[KEYS_AT_ONCE];
        int[] keys = new int[KEYS_AT_ONCE];
        for (int first = 1; first < size; first += KEYS_AT_ONCE) {
            for (int i = 0; i < KEYS_AT_ONCE; i++) {
                parents[i] = root;
                keys[i] = keyOf(first + i);
            }
            descendTogether(parents, keys);
            for (int i = 0; i < KEYS_AT_ONCE && i < size - first; i++) {
                parents[i].insert(keys[i], first + i);
            }
        }
        return root;
    }

    /** Moves each node to the leaf for its key, a level at a time, so that their cache misses overlap. */
    private static void descendTogether(TreeNode[] nodes, int[] keys) {
        for (boolean moved = true; moved;) {
            moved = false;
            for (int i = 0; i < nodes.length; i++) {
                TreeNode next = keys[i] < nodes[i].key ? nodes[i].left : nodes[i].right;
                if (next != null) {
                    nodes[i] = next;
                    moved = true;
                }
            }
        }
    }

    /** Mixes the bits reversibly, so that keys look random and are all different. */
    static int keyOf(int index) {
        int bits = (index + 1) * 0x9e3779b9;
        bits = (bits ^ bits >>> 16) * 0x85ebca6b;
        bits = (bits ^ bits >>> 13) * 0xc2b2ae35;
        return bits ^ bits >>> 16;
    }

    TreeNode shallowCopy() {
        TreeNode copy = new TreeNode(key, value);
        copy.left = left;
        copy.right = right;
        return copy;
    }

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

    private void insert(int k, int v) {
        TreeNode parent = this;
        for (TreeNode next = this; next != null; next = k < parent.key ? parent.left : parent.right) {
            parent = next;
        }
        if (k < parent.key) {
            parent.left = new TreeNode(k, v);
        } else {
            parent.right = new TreeNode(k, v);
        }
    }
}
