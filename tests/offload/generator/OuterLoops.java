import java.util.List;
import java.util.function.Supplier;

/** The outer loop of a nest, in each of the ways to count through the rows from 2 to n + 1. */
final class OuterLoops {
    private static final String[] UPWARD = {"for (TYPE i = FIRST; i < END; i++) BODY",
            "for (TYPE i = FIRST; i < END; i++) BODY", "for (TYPE i = FIRST; i <= END - 1; i++) BODY",
            "for (TYPE i = FIRST; i < END; i += 3) BODY", "for (TYPE i = FIRST; i != END; i++) BODY",
            "TYPE i = FIRST - 1;\nLABEL while (++i < END) BODY",
            "TYPE i = FIRST;\nLABEL do BODY while (++i < END);"};
    private static final String[] DOWNWARD = {"for (TYPE i = END - 1; i >= FIRST; i--) BODY",
            "for (TYPE i = END - 1; i > FIRST - 1; i -= 2) BODY", "for (TYPE i = END; i-- > FIRST;) BODY"};

    private final Choices choices;
    private final Operands operands;
    private final Expressions values;
    private final Statements statements;

    OuterLoops(Choices choices, Operands operands, Expressions values, Statements statements) {
        this.choices = choices;
        this.operands = operands;
        this.values = values;
        this.statements = statements;
    }

    String around(Supplier<String> body) {
        String label = choices.name("outer");
        statements.labels.add(label);
        String loop = choices.risks(3) ? withoutBound(body)
                : choices.risks(4)     ? withOddCounter(body)
                : choices.percent(4)   ? inTiles(body)
                                       : counted(body);
        statements.labels.clear();
        values.locals.clear();
        return "{\n" + (loop.contains("LABEL") ? loop : "LABEL " + loop).replace("LABEL", label + ":")
                + "\n}\n";
    }

    /** The counter is the row plus a base, which may take it to the edge of its type. */
    private String counted(Supplier<String> body) {
        Primitive type = choices.percent(60) ? Primitive.INT : Primitive.LONG;
        String box = type == Primitive.INT ? "Integer" : "Long";
        String base = choices.percent(80)
                ? null
                : choices.pick(box + ".MIN_VALUE", box + ".MAX_VALUE - n - 5", "-n / 2",
                          type == Primitive.INT ? "65536 - n / 2" : "(1L << 32) - n / 2");
        values.row = new Operands.Value(type, base == null ? "i" : "(i - (" + base + "))");
        values.locals.add(new Operands.Value(type, "i"));
        boolean goesUp = choices.percent(70);
        String trap = choices.risks(6) ? trap(goesUp) : "";
        String start = base == null ? "" : base + " + ";
        String end = base == null && choices.percent(30) ? lengthOfInput() + " - 2" : start + "n + 2";
        return choices.pick(goesUp ? UPWARD : DOWNWARD)
                .replace("TYPE", type.toString())
                .replace("FIRST", start + "2")
                .replace("END", end)
                .replace("BODY", "{\n" + trap + body.get() + "}");
    }

    private String lengthOfInput() {
        Operands.Array array = operands.newArray(Operands.Role.INPUT, choices.type(), "SMALL");
        return array.isResident() ? choices.pick("$.dim(0)", "(int) $.length()").replace("$", array.name())
                                  : array.name() + ".length";
    }

    private String inTiles(Supplier<String> body) {
        values.row = new Operands.Value(choices.wholeType(), "i");
        String test = choices.pick("i < Math.min(n + 2, tile + SIZE)", "i < n + 2 && i < tile + SIZE");
        String headers = "for (TYPE tile = 2; tile < n + 2; tile += SIZE) LABEL for (TYPE i = tile; " + test
                + "; i++)";
        return headers.replace("TYPE", values.row.type().toString())
                       .replace("SIZE", choices.pick("64", "100"))
                + " {\n" + body.get() + "}";
    }

    private String withOddCounter(Supplier<String> body) {
        Primitive type = choices.pick(
                List.of(Primitive.BYTE, Primitive.SHORT, Primitive.CHAR, Primitive.FLOAT, Primitive.DOUBLE));
        values.row = new Operands.Value(Primitive.INT, "((int) i)");
        values.locals.add(new Operands.Value(type, "i"));
        String end = "Math.min(n + 2, " + (type == Primitive.BYTE ? Byte.MAX_VALUE : Short.MAX_VALUE) + ")";
        String header = choices.pick(
                "i = 2; i < " + end + "; i++", "i = (" + type + ") (" + end + " - 1); i >= 2; i--");
        return "for (" + type + " " + header + ") {\n" + body.get() + "}";
    }

    /** Only a `break` ends it, also after more iterations than the arrays have elements. */
    private String withoutBound(Supplier<String> body) {
        values.row = new Operands.Value(Primitive.LONG, "(i % (n + 1) + 2)");
        String text = body.get();
        String end = choices.pick("5", "10_000", choices.hasInnerLoop ? "90_000" : "5_000_000_000L");
        return "for (long i = 0; i < Long.MAX_VALUE; i++) {\nif (i * i > " + end + ") break;\n" + text + "}";
    }

    /** A stop, and then a loop that would not end in any iteration after the stop. */
    private String trap(boolean goesUp) {
        Operands.Array array = operands.newArray(
                Operands.Role.INPUT, choices.wholeType(), goesUp ? "TRAP_ABOVE" : "TRAP_BELOW");
        String start = array.load(List.of(values.row));
        String steps = operands.newVariable(Primitive.LONG, "0").text();
        String table = operands.newArray(Operands.Role.TABLE, Primitive.INT, "SMALL")
                               .load(List.of(new Operands.Value(array.type(), start + " >> 20")));
        String stop = choices.pick("if (" + start + " < 0) break;", steps + " += " + table + ";",
                steps + " += 9 / (" + start + " + 1);");
        String header = choices.pick("; v != 1;", "; v != 1;", ", j = 0; j < Long.MAX_VALUE; j++");
        return stop + "\nfor (long v = " + start + header
                + ") {\nif (v == 1) break;\nv = v % 2 == 0 ? v / 2 : 3 * v + 1;\n" + steps + "++;\n}\n";
    }
}
