import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import situ.Device;
import situ.Situ;

/** A copy of a tree, with the nodes nearest the root on the host and the subtrees below them on devices. */
final class SplitTree {
    /** The work is the number of nodes visited by one search for each of its keys. */
    record Subtree(TreeNode root, Consumer<TreeNode> link, int nodes, long work) {}

    private static final int PAPER_DEVICE_NODES = 2_000_000;
    private static final int PAPER_HOST_NODES = 199_159;

    /** A small tree keeps at most one node in this many on the host. */
    private static final int LEAST_NODES_PER_HOST_NODE = 50;

    final TreeNode root;
    int hostNodes;
    final int subtrees;
    private final List<Device> devices = Situ.devices();
    private final int[] deviceNodes = new int[devices.size()];
    private final long[] deviceWork = new long[devices.size()];
    private final int nodeLimit;
    private final Queue<TreeNode> unfinished = new ArrayDeque<>();
    private final int hostLimit;

    /** The shipper puts its share of the subtrees on a device, and links their proxies. */
    SplitTree(TreeNode original, int size, BiConsumer<Device, List<Subtree>> shipper) {
        hostLimit = Math.max(1, Math.min(PAPER_HOST_NODES, size / LEAST_NODES_PER_HOST_NODE));
        nodeLimit = Math.max(PAPER_DEVICE_NODES, (int) (1.25 * size / devices.size()));
        root = copyToHost(original);
        List<Subtree> below = new ArrayList<>();
        while (!unfinished.isEmpty()) {
            TreeNode node = unfinished.remove();
            place(node.left, child -> node.left = child, below);
            place(node.right, child -> node.right = child, below);
        }
        // With the largest first, the small ones even out the load.
        below.sort(Comparator.comparingLong(Subtree::work).reversed());
        Map<Device, List<Subtree>> shares = new LinkedHashMap<>();
        below.forEach(subtree
                -> shares.computeIfAbsent(assignDevice(subtree), device -> new ArrayList<>()).add(subtree));
        shares.forEach(shipper);
        subtrees = below.size();
    }

    static void copyEach(Device device, List<Subtree> share) {
        share.forEach(subtree -> subtree.link.accept(device.copyOf(subtree.root)));
    }

    int fullestDevice() {
        return Arrays.stream(deviceNodes).max().orElseThrow();
    }

    /** The device that a search ends on, if any. */
    Optional<Device> deviceOf(int key) {
        TreeNode node = root;
        while (node != null && Situ.deviceOf(node).isEmpty() && key != node.key) {
            node = key < node.key ? node.left : node.right;
        }
        return Situ.deviceOf(node);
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

    private void place(TreeNode node, Consumer<TreeNode> link, List<Subtree> below) {
        if (node != null && hostNodes < hostLimit) {
            link.accept(copyToHost(node));
        } else if (node != null) {
            long[] measures = new long[2];
            measure(node, 1, measures);
            below.add(new Subtree(node, link, (int) measures[0], measures[1]));
        }
    }

    /** Adds the subtree's nodes to the first measure, and their depths to the second. */
    private static void measure(TreeNode node, int depth, long[] measures) {
        if (node != null) {
            measures[0]++;
            measures[1] += depth;
            measure(node.left, depth + 1, measures);
            measure(node.right, depth + 1, measures);
        }
    }

    private TreeNode copyToHost(TreeNode node) {
        TreeNode top = node.shallowCopy();
        hostNodes++;
        unfinished.add(top);
        return top;
    }

    /** The one with the least work that has room. */
    private Device assignDevice(Subtree subtree) {
        int idlest = -1;
        for (int i = 0; i < deviceWork.length; i++) {
            boolean hasRoom = deviceNodes[i] <= nodeLimit - subtree.nodes;
            if (hasRoom && (idlest < 0 || deviceWork[i] < deviceWork[idlest])) {
                idlest = i;
            }
        }
        if (idlest < 0) {
            throw new IllegalStateException("no device has room for " + subtree.nodes + " more nodes");
        }
        deviceNodes[idlest] += subtree.nodes;
        deviceWork[idlest] += subtree.work;
        return devices.get(idlest);
    }
}
