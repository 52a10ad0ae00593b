/** A key, and an element of lists. */
record Item(int number, String name) implements Comparable<Item> {
    @Override
    public int compareTo(Item other) {
        return number != other.number ? Integer.compare(number, other.number) : name.compareTo(other.name);
    }
}
