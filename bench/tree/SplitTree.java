import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import situ.Device;
import situ.Situ;

/** A copy of a tree, with the nodes nearest the root on the host and the subtrees below them on devices. */
final class SplitTree {
    private static final int PAPER_HOST_NODES = 199_159;

    /** A small tree keeps at most one node in this many on the host. */
    private static final int LEAST_NODES_PER_HOST_NODE = 50;

    final TreeNode root;
    int hostNodes;
    int subtrees;
    private final List<Device> devices = Situ.devices();
    private final int[] deviceNodes = new int[devices.size()];
    private final Queue<TreeNode> unfinished = new ArrayDeque<>();
    private final int hostLimit;

    SplitTree(TreeNode original, int size) {
        hostLimit = Math.max(1, Math.min(PAPER_HOST_NODES, size / LEAST_NODES_PER_HOST_NODE));
        root = copy(original);
        while (!unfinished.isEmpty()) {
            TreeNode node = unfinished.remove();
            node.left = copy(node.left);
            node.right = copy(node.right);
        }
    }

    int fullestDevice() {
        return Arrays.stream(deviceNodes).max().orElseThrow();
    }

    /** How many nodes on a device a search visits; the original tree tells. */
    int deviceVisits(TreeNode original, int key) {
        int visits = 0;
        TreeNode top = root;
        for (TreeNode node = original; node != null; node = key < node.key ? node.left : node.right) {
            if (Situ.deviceOf(top).isPresent()) {
                visits++;
            } else {
                top = key < node.key ? top.left : top.right;
            }
            if (key == node.key) {
                break;
            }
        }
        return visits;
    }

    private TreeNode copy(TreeNode node) {
        if (node == null) {
            return null;
        }
        if (hostNodes == hostLimit) {
            return copyToEmptiestDevice(node);
        }
        TreeNode top = new TreeNode(node.key, node.value);
        top.left = node.left;
        top.right = node.right;
        hostNodes++;
        unfinished.add(top);
        return top;
    }

    private TreeNode copyToEmptiestDevice(TreeNode subtree) {
        int emptiest = 0;
        for (int i = 1; i < deviceNodes.length; i++) {
            emptiest = deviceNodes[i] < deviceNodes[emptiest] ? i : emptiest;
        }
        deviceNodes[emptiest] += subtree.size();
        subtrees++;
        return devices.get(emptiest).copyOf(subtree);
    }
}
