import java.util.List;

/** Nests whose outer loops go over the columns, with loops along the rows inside them. */
final class ColumnNests {
    private static final String[] CELLS = {"for (int column = 0; column < m; column++)",
            "for (int column = 0; column < m; column++)", "for (int column = m - 1; column >= 0; column--)",
            "for (int column = 1; column < m; column += 2)"};
    private static final String[] ROWS = {"for (TYPE i = 2; i < n + 2; i++)",
            "for (TYPE i = 2; i < n + 2; i++)", "for (TYPE i = n + 1; i >= 2; i--)",
            "for (TYPE i = 2; i <= n + 1; i += 3)", "for (TYPE i = 2 + column; i < n + 2; i++)",
            "for (TYPE i = 2; i < Math.min(n + 2, 40 * column); i++)"};

    private final Choices choices;
    private final Operands operands;
    private final Expressions values;
    private final Statements statements;
    private final Operands.Value column = new Operands.Value(Primitive.INT, "column");

    /** The second subscript of a cell: a counter, or 0 outside its loop. */
    private Operands.Value plane = new Operands.Value(Primitive.INT, "0");

    ColumnNests(Choices choices, Operands operands, Expressions values, Statements statements) {
        this.choices = choices;
        this.operands = operands;
        this.values = values;
        this.statements = statements;
    }

    String nest() {
        choices.hasInnerLoop = true;
        choices.isSafe = choices.percent(70);
        choices.isWild &= choices.percent(30);
        values.column = column;
        values.row = new Operands.Value(Primitive.INT, "2");
        statements.labels.add("cells");
        return "cells: " + choices.pick(CELLS) + " {\n" + (choices.percent(40) ? planes() : cell()) + "}\n";
    }

    private String planes() {
        StringBuilder text = new StringBuilder(between());
        Operands.Value total = newLocal(choices.numberType(), text);
        for (int i = choices.percent(25) ? 2 : 1; i > 0; i--) {
            int known = values.locals.size();
            String guard = choices.percent(15) ? "if " + values.condition(0) : "";
            plane = new Operands.Value(Primitive.INT, "plane");
            text.append(guard)
                    .append("for (int plane = 0; plane < ")
                    .append(choices.pick("2", "2", "Math.min(2, column)"));
            text.append("; plane++) {\n")
                    .append(cell())
                    .append(update(total, choices.pick(values.locals)))
                    .append("}\n");
            plane = new Operands.Value(Primitive.INT, "0");
            values.locals.subList(known, values.locals.size()).clear();
        }
        return text.append(store(total)).toString();
    }

    private String cell() {
        StringBuilder text = new StringBuilder(between());
        for (int i = choices.percent(35) ? 2 : 1; i > 0; i--) {
            Operands.Value one = newLocal(choices.numberType(), text);
            Operands.Value other = newLocal(choices.numberType(), text);
            text.append(choices.percent(15) ? "if " + values.condition(0) : "").append(sweep(one, other));
            values.locals.addAll(List.of(one, other));
            text.append(store(one)).append(choices.percent(70) ? store(other) : "").append(between());
        }
        return text.toString();
    }

    private Operands.Value newLocal(Primitive type, StringBuilder text) {
        Operands.Value local = new Operands.Value(type, choices.name("t"));
        String first = choices.percent(60) ? choices.literal(type, 20) : values.value(type, 1);
        text.append(type).append(' ').append(local.text()).append(" = ").append(first).append(";\n");
        return local;
    }

    private String between() {
        Primitive type = choices.type();
        return switch (choices.below(10)) {
            case 0, 1 -> statements.declare(type, values.value(type, 1));
            case 2 -> store(new Operands.Value(type, values.value(type, 1)));
            case 3 -> choices.percent(50) ? statements.update() : statements.block(1);
            default -> "";
        };
    }

    private String sweep(Operands.Value one, Operands.Value other) {
        Operands.Value outside = values.row;
        int known = values.locals.size();
        values.row = new Operands.Value(choices.percent(80) ? Primitive.INT : Primitive.LONG, "i");
        statements.labels.add("rows");
        Primitive type =
                choices.pick(List.of(Primitive.INT, Primitive.SHORT, Primitive.FLOAT, Primitive.DOUBLE));
        Operands.Array input = operands.array(Operands.Role.CUBE_INPUT, type);
        Operands.Value row = values.ofRow(choices.pick("$", "$", "$ - 1"));
        StringBuilder body =
                new StringBuilder(statements.declare(input.type(), input.load(List.of(row, column, plane))));
        Operands.Value element = values.locals.get(known);
        body.append(update(one, element));
        for (int i = choices.below(3); i > 0; i--) {
            body.append(inSweep(element, one, other));
        }
        String header = choices.pick(ROWS).replace("TYPE", values.row.type().toString());
        statements.labels.remove("rows");
        values.locals.subList(known, values.locals.size()).clear();
        values.row = outside;
        return "rows: " + header + " {\n" + body + "}\n";
    }

    private String inSweep(Operands.Value element, Operands.Value one, Operands.Value other) {
        return switch (choices.below(10)) {
            case 0 -> "if " + values.rareCondition() + " {\n" + update(other, values.row) + "break;\n}\n";
            case 1 -> "if " + values.condition(0) + " continue;\n" + update(other, element);
            case 2 -> update(operands.variable(choices.numberType()), element);
            case 3, 4 -> addToCell(element);
            case 5 -> statements.block(1);
            case 6 -> storeInRow(one);
            case 7 -> update(other, one);
            default -> update(other, new Operands.Value(other.type(), values.value(other.type(), 1)));
        };
    }

    private String update(Operands.Value variable, Operands.Value value) {
        String pattern = choices.pick("$ += #;", "$ += #;", "$ = (TYPE) Math.min($, #);", "if (# > $) $ = #;",
                "if (# > 0) $++;", "if (# < 0) $ = #;", "$ = #;", "$ = (TYPE) ($ / 2 + #);");
        return pattern.replace("TYPE", variable.type().toString())
                       .replace("$", variable.text())
                       .replace("#", value.as(variable.type()))
                + "\n";
    }

    private String addToCell(Operands.Value value) {
        Operands.Array sums = operands.array(Operands.Role.CELLS, choices.numberType());
        List<Operands.Value> place =
                List.of(column, choices.percent(85) ? plane : new Operands.Value(Primitive.INT, "1"));
        return sums.store(
                place, sums.type().cast("(" + sums.load(place) + " + " + value.as(sums.type()) + ")"));
    }

    private String storeInRow(Operands.Value value) {
        Operands.Array array = operands.array(Operands.Role.CUBE, value.type());
        return array.store(List.of(values.row, column, plane), value.as(array.type()));
    }

    private String store(Operands.Value value) {
        Operands.Array array = operands.array(
                Operands.Role.CELLS, value.type() == Primitive.BOOLEAN ? Primitive.INT : value.type());
        return array.store(List.of(column, plane), value.as(array.type()));
    }
}
