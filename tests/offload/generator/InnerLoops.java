import java.util.List;

/** The loops inside a nest: counted ones over the columns, and those whose length depends on the data. */
final class InnerLoops {
    private static final String BINARY_SEARCH = String.join("\n", "TYPE low = 0, high = LENGTH - 1;",
            "while (low <= high) {", "TYPE middle = MIDDLE;", "if (ELEMENT < KEY) low = middle + 1;",
            "else high = middle - 1;", "}\n");

    private final Choices choices;
    private final Operands operands;
    private final Expressions values;
    private final Statements statements;

    InnerLoops(Choices choices, Operands operands, Expressions values, Statements statements) {
        this.choices = choices;
        this.operands = operands;
        this.values = values;
        this.statements = statements;
    }

    String any(int depth) {
        choices.hasInnerLoop = true;
        if (choices.risks(25)) {
            return choices.percent(50) ? binarySearch() : sparseRow(depth);
        }
        return choices.percent(12) ? digits() : choices.percent(8) ? overHostRow(depth) : overColumns(depth);
    }

    private String overColumns(int depth) {
        Primitive type = choices.percent(55) ? Primitive.INT : choices.numberType();
        String counter = choices.name("j");
        String header = choices.pick("$ = 0; $ < m; $++", "$ = 0; $ < m; $++", "$ = 0; $ != m; $++",
                "$ = 0; $ < m && $ < ROW; $++", "$ = 0; $ < Math.min(m, ROW); $ += 2",
                "$ = (TYPE) (ROW % 3); $ <= m - 1; $++",
                type == Primitive.CHAR ? "$ = (TYPE) m; $-- > 0;"
                                       : "$ = (TYPE) (m - 1); $ >= 0; $ -= " + choices.pick("1", "2"));
        Operands.Value outer = values.column;
        values.column = new Operands.Value(type, counter);
        String loop = loop(("for (TYPE " + header + ")")
                                   .replace("$", counter)
                                   .replace("TYPE", type.toString())
                                   .replace("ROW", values.row.text()),
                values.column, depth);
        values.column = outer;
        return loop;
    }

    private String overHostRow(int depth) {
        Operands.Array grid = operands.array(
                Operands.Role.GRID_INPUT, choices.percent(50) ? Primitive.CHAR : choices.type());
        if (grid.isResident()) {
            return overColumns(depth);
        }
        Operands.Value element = new Operands.Value(grid.type(), choices.name("t"));
        return loop(
                "for (%s %s : %s)".formatted(element.type(), element.text(), grid.load(List.of(values.row))),
                element, depth);
    }

    private String loop(String header, Operands.Value local, int depth) {
        String label = choices.name("inner");
        statements.labels.add(label);
        values.locals.add(local);
        String body = statements.block(depth - 1);
        values.locals.remove(local);
        statements.labels.remove(label);
        return label + ": " + header + body;
    }

    private String binarySearch() {
        Primitive type = choices.wholeType();
        boolean isSmall = choices.percent(50);
        Operands.Array keys = operands.newArray(
                isSmall ? Operands.Role.TABLE : Operands.Role.INPUT, choices.numberType(), "SORTED");
        String suffix = choices.name("");
        String search = BINARY_SEARCH.replace("TYPE", type.toString())
                                .replace("LENGTH", keys.role().shape)
                                .replace("MIDDLE",
                                        choices.pick("(low + high) / 2", "(low + high) >>> 1",
                                                "low + (high - low) / 2"))
                                .replace("ELEMENT", keys.load(List.of(new Operands.Value(type, "middle"))))
                                .replaceAll("\\b(low|high|middle)\\b", "$1" + suffix)
                                .replace("KEY", values.value(keys.type(), 0));
        return search + use(new Operands.Value(type, "low" + suffix));
    }

    private String sparseRow(int depth) {
        Primitive type = choices.wholeType();
        Operands.Array starts = operands.newArray(Operands.Role.INPUT, type, "SORTED");
        Operands.Array entries = operands.newArray(Operands.Role.WIDE, choices.numberType(), "SMALL");
        String place = choices.name("j");
        String header = "for (%s %s = %s; %2$s < %s; %2$s++)".formatted(
                type, place, starts.load(List.of(values.row)), starts.load(List.of(values.ofRow("$ + 1"))));
        return loop(header,
                new Operands.Value(entries.type(), entries.load(List.of(new Operands.Value(type, place)))),
                depth);
    }

    private String digits() {
        Primitive type = choices.integerType();
        String rest = choices.name("t");
        String count = choices.name("t");
        String loop = choices.pick("while ($ != 0) { $ /= 10; #++; }", "do { #++; $ /= 16; } while ($ != 0);",
                "for (;; #++) { if ($ == 0) break; $ /= 3; }");
        return type + " " + rest + " = " + values.value(type, 0) + ";\nint " + count + " = 0;\n"
                + loop.replace("$", rest).replace("#", count) + "\n"
                + use(new Operands.Value(Primitive.INT, count));
    }

    private String use(Operands.Value result) {
        values.locals.add(result);
        if (choices.percent(50)) {
            return operands.newVariable(Primitive.LONG, "0").text() + " += " + result.text() + ";\n";
        }
        Expressions.Element target = values.target(result.type());
        return target.store(result.as(target.array().type()));
    }
}
