import java.util.List;

/**
 * A Java type, with templates for making and using one. {@link Expressions} fills them in. No template
 * throws or gives null, so any may follow any other.
 */
final class Form {
    /** What becomes of such an object when it is passed to a device. */
    enum Passing {
        /** It crosses, and `==` on it tells nothing. */
        VALUE,
        /** It crosses, and stays the same object. */
        IDENTITY,
        /** It stays, so it must live on that device or in a static field. */
        PROXY,
        /** It stays, and must live in a static field. */
        STATIC
    }

    final String type;
    final Passing passing;
    /** Expressions that make one. */
    List<String> makers = List.of();
    /** Expressions of type int. */
    List<String> reads = List.of();
    List<String> writes = List.of();
    /** What it holds, if anything, and the expressions that give that. */
    Form item;
    List<String> routes = List.of();

    Form(String type, Passing passing) {
        this.type = type;
        this.passing = passing;
    }

    Form made(String... templates) {
        makers = List.of(templates);
        return this;
    }

    Form read(String... templates) {
        reads = List.of(templates);
        return this;
    }

    Form written(String... templates) {
        writes = List.of(templates);
        return this;
    }

    Form holding(Form held, String... templates) {
        item = held;
        routes = List.of(templates);
        return this;
    }

    boolean crosses() {
        return passing == Passing.VALUE || passing == Passing.IDENTITY;
    }
}
