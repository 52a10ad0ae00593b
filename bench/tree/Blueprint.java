import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import situ.Device;

/**
 * Makes the same trees as inserting and copying do, in far fewer instructions of the host, for runs under
 * callgrind. A search tree is fixed by its sorted keys and their times of insertion, which are the values.
 */
final class Blueprint {
    private static final int ENTRIES_AT_ONCE = 1 << 20;
    private static final int MOST_LEVELS = 256;

    /** Each has a key above its value. */
    private final long[] entries;

    Blueprint(int size) {
        entries = new long[size];
        Arrays.setAll(entries, index -> (long) TreeNode.keyOf(index) << Integer.SIZE | index);
        Arrays.sort(entries);
    }

    /** Its nodes lie in memory in the order of their insertion. */
    TreeNode grow() {
        TreeNode[] nodes = new TreeNode[entries.length];
        Arrays.setAll(nodes, index -> new TreeNode(TreeNode.keyOf(index), index));
        return link(0, entries.length, at -> nodes[(int) entries[at]]);
    }

    /** Has the device build the subtrees, many in each call. */
    void ship(Device device, List<SplitTree.Subtree> subtrees) {
        List<SplitTree.Subtree> load = new ArrayList<>();
        int count = 0;
        for (SplitTree.Subtree subtree : subtrees) {
            load.add(subtree);
            count += subtree.nodes();
            if (count >= ENTRIES_AT_ONCE || subtree == subtrees.get(subtrees.size() - 1)) {
                shipAtOnce(device, load, count);
                load.clear();
                count = 0;
            }
        }
    }

    private void shipAtOnce(Device device, List<SplitTree.Subtree> load, int count) {
        long[] part = new long[count];
        int[] starts = new int[load.size() + 1];
        for (int i = 0; i < load.size(); i++) {
            System.arraycopy(entries, firstEntry(load.get(i).root()), part, starts[i], load.get(i).nodes());
            starts[i + 1] = starts[i] + load.get(i).nodes();
        }
        TreeNode[] roots = device.call(() -> build(part, starts));
        for (int i = 0; i < roots.length; i++) {
            load.get(i).link().accept(roots[i]);
        }
    }

    private int firstEntry(TreeNode root) {
        TreeNode least = root;
        while (least.left != null) {
            least = least.left;
        }
        return Arrays.binarySearch(entries, (long) least.key << Integer.SIZE | least.value);
    }

    private static TreeNode[] build(long[] part, int[] starts) {
        TreeNode[] roots = new TreeNode[starts.length - 1];
        IntFunction<TreeNode> maker = at -> new TreeNode((int) (part[at] >> Integer.SIZE), (int) part[at]);
        Arrays.setAll(roots, i -> link(starts[i], starts[i + 1], maker));
        // The host reads each root's header, and those that lie together in one message.
        Arrays.setAll(roots, i -> roots[i].shallowCopy());
        return roots;
    }

    /** Joins nodes that come in the order of their keys, so that the older is always above the younger. */
    private static TreeNode link(int first, int end, IntFunction<TreeNode> nodes) {
        TreeNode[] rightEdge = new TreeNode[MOST_LEVELS];
        int levels = 0;
        for (int at = first; at < end; at++) {
            TreeNode node = nodes.apply(at);
            while (levels > 0 && rightEdge[levels - 1].value > node.value) {
                node.left = rightEdge[--levels];
            }
            if (levels > 0) {
                rightEdge[levels - 1].right = node;
            }
            rightEdge[levels++] = node;
        }
        return rightEdge[0];
    }
}
