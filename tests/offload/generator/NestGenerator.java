import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Usage: NestGenerator FIRST COUNT FILE. Writes the class Generated, whose cases are random loop nests. A
 * nest depends only on its number, so one that fails can be made again by itself.
 */
public final class NestGenerator {
    private static final String CASE = String.join("\n", "static Object nest%1$05d(Data data) {",
            "return %2$s;", "}\n", "static String run%1$05d(Inputs inputs, int n, int m) {",
            "Fields fields = new Fields();", "Helpers helpers = new Helpers(m);", "String end = \"\";",
            "%3$stry {", "%4$s} catch (RuntimeException failure) {", "end = Cases.describe(failure);", "}",
            "return end + \" \" + %5$s;", "}\n\n");

    /** Enough for `auto` to choose the devices, and for a split to be worth it. */
    private static final String LARGE = "40009";

    private final Choices choices;
    private final Operands operands;
    private final Expressions values;
    private final Statements statements;
    private final OuterLoops loops;
    private String rows;

    private NestGenerator(int number) {
        choices = new Choices(number * 0x9e3779b97f4a7c15L);
        operands = new Operands(choices);
        values = new Expressions(choices, operands);
        statements = new Statements(choices, operands, values);
        loops = new OuterLoops(choices, operands, values, statements);
        rows = choices.percent(2)    ? "0"
                : choices.percent(6) ? LARGE
                                     : choices.pick("1", "7", "64", "301", "1003", "1003", "4100");
    }

    public static void main(String[] arguments) throws IOException {
        int first = Integer.parseInt(arguments[0]);
        StringBuilder source =
                new StringBuilder("import situ.*;\n\n@SuppressWarnings(\"all\")\nfinal class Generated {\n");
        for (int number = first; number < first + Integer.parseInt(arguments[1]); number++) {
            source.append(new NestGenerator(number).method(number));
        }
        source.append("static class Fields {\n");
        for (Primitive type : Primitive.values()) {
            source.append("%s own%s;\nstatic %1$s shared%2$s;\n".formatted(type, type.name()));
        }
        Files.writeString(Path.of(arguments[2]), source.append("}\n}\n"));
    }

    /** A second call meets the plan that the first left. */
    private String method(int number) {
        int roll = choices.below(100);
        String code = roll < 8 ? splittable()
                : roll < 14    ? producerAndConsumer()
                : roll < 20    ? repeated()
                : roll >= 82   ? new ColumnNests(choices, operands, values, statements).nest()
                               : nest();
        // If the outer loop cannot move, `--offload always` sends an inner one for each row, which takes
        // milliseconds.
        if (choices.hasInnerLoop && (!choices.isSafe || choices.hasAwkwardArray) && rows.length() > 3) {
            rows = choices.pick("130", "301", "301", "520");
        }
        String call = "run%05d(new Inputs(data), %%s, %%s)".formatted(number);
        String calls = call.formatted(rows, columns());
        if (choices.percent(10)) {
            calls += " + " + call.formatted(choices.pick(rows, "130"), columns());
        }
        return CASE.formatted(number, calls, operands.declarations(), code, Statements.RESULT)
                .replace(Statements.RESULT, operands.result());
    }

    private String columns() {
        return choices.percent(5)   ? "0"
                : rows.length() > 3 ? choices.pick("1", "3", "4")
                                    : choices.pick("1", "3", "10", "33");
    }

    private String nest() {
        return loops.around(() -> {
            Operands.Array input = operands.array(Operands.Role.INPUT,
                    choices.pick(List.of(Primitive.INT, Primitive.LONG, Primitive.SHORT, Primitive.FLOAT)));
            return statements.declare(input.type(), input.load(List.of(values.row))) + statements.block(2);
        });
    }

    /** Statements on resident arrays, and others on Java's own, with nothing in common. */
    private String splittable() {
        rows = LARGE;
        choices.isSafe = true;
        choices.isWild = false;
        return loops.around(() -> {
            operands.residentChance = 100;
            String onDevices = statements.update() + statements.update() + statements.store();
            operands.forget();
            operands.residentChance = 10;
            return onDevices + statements.store() + statements.block(1);
        });
    }

    private String producerAndConsumer() {
        rows = choices.pick("1003", LARGE, LARGE);
        choices.isSafe = choices.percent(70);
        Primitive type = choices.type();
        Operands.Array between = new Operands.Array(
                "between", type, Operands.Role.INPUT, type.hasResidentArray() && choices.percent(30));
        String allocation =
                between.isResident() ? type.residentClass() + ".allocate(n + 4)" : "new " + type + "[n + 4]";
        String producer = loops.around(() -> {
            String element =
                    operands.newArray(Operands.Role.INPUT, Primitive.INT, "SMALL").load(List.of(values.row));
            String value = type == Primitive.BOOLEAN
                    ? element + " > 0"
                    : type.cast("(" + element + " + " + values.value(type, 2) + ")");
            return between.store(List.of(values.row), value);
        });
        operands.add(between);
        String consumer = loops.around(
                () -> statements.declare(type, between.load(List.of(values.row))) + statements.block(1));
        return between.typeName() + " between = " + allocation + ";\n" + producer + consumer;
    }

    /** The loop over the rows is an inner one. */
    private String repeated() {
        if (choices.percent(40)) {
            choices.hasInnerLoop = true;
            values.column = new Operands.Value(Primitive.INT, "column");
            return "for (int column = 0; column < m; column++) " + nest();
        }
        return "for (int step = 0; step < 3; step++) {\n" + nest() + (choices.percent(50) ? nest() : "")
                + "}\n";
    }
}
