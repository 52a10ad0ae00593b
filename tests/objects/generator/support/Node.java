/** A link of a list that ends in a sentinel, or in a cycle. */
public final class Node {
    private static final int FARTHEST = 6;

    int value;
    Node next;

    /** A sentinel. */
    Node() {
        next = this;
    }

    Node(int value, Node next) {
        this.value = value;
        this.next = next;
    }

    void add(int amount) {
        value += amount;
    }

    int distanceTo(Node end) {
        int distance = 0;
        for (Node node = this; node != end && distance < FARTHEST; node = node.next) {
            distance++;
        }
        return distance;
    }

    int digest() {
        int digest = 0;
        Node node = this;
        for (int i = 0; i < FARTHEST; i++) {
            digest = digest * 31 + node.value;
            node = node.next;
        }
        return digest;
    }
}
