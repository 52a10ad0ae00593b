/** A node of a list, which may become a ring. */
final class Link {
    int value;
    Link next;
    Object load;

    Link(int value, Link next) {
        this.value = value;
        this.next = next;
    }

    int sum(int depth) {
        return value + (next == null || depth == 0 ? 0 : next.sum(depth - 1));
    }
}
