import java.util.Locale;

/** The types of a case's variables. The first ones are values, which nothing can change. */
enum Kind {
    INT("int"),
    LONG("long"),
    DOUBLE("double"),
    FLOAT("float"),
    BYTE("byte"),
    SHORT("short"),
    CHAR("char"),
    BOOLEAN("boolean"),
    STRING("String"),
    BOX("Integer"),
    OBJECT("Object"),
    BUILDER("StringBuilder"),
    INTS("int[]"),
    DOUBLES("double[]"),
    GRID("int[][]"),
    LINK("Link"),
    MOMENTS("Moments"),
    ITEM("Item"),
    FUNCTION("IntUnaryOperator"),
    RANDOM("Random"),
    BITS("BitSet"),
    LIST("List<Integer>"),
    OBJECTS("List<Object>"),
    DEQUE("ArrayDeque<Link>"),
    QUEUE("PriorityQueue<Item>"),
    WORDS("Map<String, Integer>"),
    GROUPS("Map<Item, Moments>"),
    TREE("TreeMap<Integer, Link>"),
    IDENTITIES("Map<Link, Integer>");

    final String type;

    Kind(String type) {
        this.type = type;
    }

    static Kind named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean isValue() {
        return compareTo(BOX) <= 0;
    }
}
