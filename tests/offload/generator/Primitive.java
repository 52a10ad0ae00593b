import java.util.Locale;

/** Java's primitive types, each with the literals at its edges. */
enum Primitive {
    BOOLEAN("true", "false"),
    BYTE("Byte.MIN_VALUE", "Byte.MAX_VALUE", "(byte) -1"),
    SHORT("Short.MIN_VALUE", "Short.MAX_VALUE", "(short) -1"),
    CHAR("Character.MIN_VALUE", "Character.MAX_VALUE", "(char) 0x8000"),
    INT("Integer.MIN_VALUE", "Integer.MAX_VALUE", "(-1)", "65536", "(Integer.MAX_VALUE - 100)"),
    LONG("Long.MIN_VALUE", "Long.MAX_VALUE", "(-1L)", "(1L << 32)", "0xffffffffL", "(Long.MAX_VALUE - 100)"),
    FLOAT("Float.NEGATIVE_INFINITY", "Float.POSITIVE_INFINITY", "Float.NaN", "(-0f)", "(-Float.MAX_VALUE)",
            "Float.MIN_VALUE"),
    DOUBLE("Double.NEGATIVE_INFINITY", "Double.POSITIVE_INFINITY", "Double.NaN", "(-0d)",
            "(-Double.MAX_VALUE)", "Double.MIN_VALUE");

    final String[] edges;

    Primitive(String... edges) {
        this.edges = edges;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    boolean hasResidentArray() {
        return this != BOOLEAN && this != CHAR;
    }

    String residentClass() {
        return name().charAt(0) + toString().substring(1) + "Array";
    }

    /** An expression of another type as one of this. */
    String from(Primitive other, String value) {
        if (other == this) {
            return value;
        } else if (this == BOOLEAN) {
            return "(" + value + " > 0)";
        }
        return cast(other == BOOLEAN ? "(" + value + " ? 1 : 0)" : value);
    }

    String cast(String number) {
        return "((" + this + ") " + number + ")";
    }
}
