import java.util.ArrayList;
import java.util.List;

/** The statements of a loop's body. */
final class Statements {
    /** Stands for the method's result, which is known only in the end. */
    static final String RESULT = "RESULT";

    /** The labels of the loops around the next statement. */
    final List<String> labels = new ArrayList<>();

    private final Choices choices;
    private final Operands operands;
    private final Expressions values;
    private final InnerLoops innerLoops;

    Statements(Choices choices, Operands operands, Expressions values) {
        this.choices = choices;
        this.operands = operands;
        this.values = values;
        innerLoops = new InnerLoops(choices, operands, values, this);
    }

    String block(int depth) {
        int known = values.locals.size();
        StringBuilder text = new StringBuilder("{\n");
        for (int i = choices.below(choices.isWild ? 3 : 2); i >= 0; i--) {
            text.append(statement(depth));
        }
        values.locals.subList(known, values.locals.size()).clear();
        return text.append("}\n").toString();
    }

    private String statement(int depth) {
        int roll = choices.below(depth > 0 ? 100 : 60);
        if (roll < 18) {
            return store();
        } else if (roll < 22) {
            return runningValue();
        } else if (roll < 42) {
            return update();
        } else if (roll < 60) {
            return roll < 47 ? append() : roll < 52 ? addIntoBins() : roll < 54 ? recurrence() : jump();
        } else if (roll < 66) {
            Primitive type = choices.type();
            return declare(type, values.value(type, 2)) + statement(depth - 1);
        } else if (roll < 74) {
            return "if " + values.condition(1) + block(depth - 1)
                    + (choices.percent(50) ? "else " + block(depth - 1) : "");
        } else if (roll < 80) {
            return choices.percent(15) ? "try " + block(depth - 1) + "catch (ArithmeticException "
                            + choices.name("e") + ") {\n" + update() + "}\n"
                                       : select(depth);
        }
        return labels.size() > 2 ? store() : innerLoops.any(depth);
    }

    String declare(Primitive type, String value) {
        String name = choices.name("t");
        values.locals.add(new Operands.Value(type, name));
        return type + " " + name + " = " + value + ";\n";
    }

    String store() {
        Expressions.Element target = values.target(choices.type());
        Primitive type = target.array().type();
        if (!target.array().isResident() && type != Primitive.BOOLEAN && choices.percent(35)) {
            return target.load().text()
                    + choices.pick(" += $", " -= $", " *= $", "++").replace("$", values.value(type, 1))
                    + ";\n";
        }
        return target.store(values.value(type, 2));
    }

    String update() {
        Operands.Value variable = operands.variable(choices.type());
        Primitive type = variable.type();
        String value = values.value(type, 1);
        String pattern = type == Primitive.BOOLEAN
                ? choices.pick("$ |= #;", "$ &= #;", "$ ^= #;", "$ = #;", "if (#) $ = true;", "$ = $ || #;")
                : choices.percent(40)
                ? extreme(type)
                : choices.pick("$ += #;", "$ += #;", "$ -= #;", "$ *= #;", "$++;", "$ -= 3;", "$ = #;",
                          "if ? $ = #;", "if ? $++;",
                          type.isFloating() ? "$ /= 2;" : "$ " + choices.pick("&", "|", "^") + "= #;",
                          "$ = " + type.cast("($ * 31 + #)") + ";");
        pattern = pattern.contains("?") ? pattern.replace("?", values.condition(0)) : pattern;
        return pattern.replace("$", variable.text()).replace("#", value) + "\n";
    }

    /** As in a prefix sum. */
    private String runningValue() {
        String update = update();
        Operands.Value variable = operands.variables().get(operands.variables().size() - 1);
        Expressions.Element target = values.target(variable.type());
        String store = target.store(variable.as(target.array().type()));
        return choices.percent(50) ? update + store : store + update;
    }

    private String extreme(Primitive type) {
        String order = choices.pick("<", ">", "<=", ">=");
        if (choices.percent(25)) {
            Operands.Value place = operands.newVariable(values.row.type(), "-1");
            return "if (# " + order + " $) { $ = #; " + place.text() + " = " + values.row.text() + "; }";
        }
        return choices.pick("$ = " + type.cast("Math.max($, #)") + ";",
                "$ = " + type.cast("Math.min(#, $)") + ";", "if (# " + order + " $) $ = #;");
    }

    private String append() {
        Primitive counter = choices.integerType();
        String first =
                choices.risks(10) ? choices.literal(counter, 100) : counter.cast(choices.pick("0", "0", "1"));
        if (choices.isSafe && (labels.size() > 1 || counter.compareTo(Primitive.INT) < 0)) {
            return store();
        }
        String count = operands.newVariable(counter, first).text();
        Operands.Role role = choices.risks(25) ? Operands.Role.SHORTER
                : choices.risks(4)             ? Operands.Role.EMPTY
                                               : Operands.Role.WIDE;
        Operands.Array array = operands.newArray(role, choices.type(), "SMALL");
        String place = choices.pick("$++", "$++", "++$", "$").replace("$", count);
        String store =
                array.store(List.of(new Operands.Value(counter, place)), values.value(array.type(), 1));
        String condition = choices.percent(15) ? "" : "if " + values.condition(0);
        String once = " {\n" + store + (place.equals(count) ? count + "++;\n" : "") + "}\n";
        if (!choices.risks(50)) {
            return condition + once;
        }
        choices.hasInnerLoop = true;
        String loop = "for (int $ = 0; $ < 3; $++) ".replace("$", choices.name("j"));
        return choices.pick(condition + " {" + once + once + "}\n", loop + condition + once,
                condition + loop + "{ if " + values.condition(0) + once + "if " + values.condition(0)
                        + " break; }\n",
                "if " + values.condition(0) + once + "else " + loop + condition + once,
                loop + condition + " {" + once + "break; }\n");
    }

    private String addIntoBins() {
        Operands.Array bins = operands.array(Operands.Role.BINS, choices.numberType());
        if (bins.type() == Primitive.BOOLEAN) {
            return store(); // It is another name for a table.
        }
        Operands.Value subscript = values.smallSubscript();
        Operands.Value place = new Operands.Value(subscript.type(), choices.name("t"));
        String sum = "(" + bins.load(List.of(place)) + choices.pick(" + ", " + ", " - ")
                + values.value(bins.type(), 0) + ")";
        return place.type() + " " + place.text() + " = " + subscript.text() + ";\n"
                + bins.store(List.of(place), bins.type().cast(sum));
    }

    private String recurrence() {
        Operands.Array array = operands.newArray(Operands.Role.OUTPUT, choices.numberType(), "SMALL");
        String before = array.load(List.of(values.ofRow(choices.pick("$ - 1", "$ - 1", "$ + 1"))));
        return array.store(List.of(values.row),
                array.type().cast("(" + before + " + " + values.value(array.type(), 0) + ")"));
    }

    private String jump() {
        String label = choices.pick(labels);
        if (choices.isSafe || choices.percent(40)) {
            return "if " + values.condition(0) + " continue "
                    + (choices.isSafe ? labels.get(labels.size() - 1) : label) + ";\n";
        }
        return "if " + values.rareCondition() + " "
                + choices.pick("break " + label, "break " + label, "break", "return \"left \" + " + RESULT,
                        "throw new IllegalStateException(\"at \" + " + values.row.text() + ")")
                + ";\n";
    }

    private String select(int depth) {
        Primitive type = choices.pick(
                List.of(Primitive.INT, Primitive.INT, Primitive.BYTE, Primitive.SHORT, Primitive.CHAR));
        boolean isDense = choices.percent(60);
        String key = isDense ? type.cast("(" + values.value(type, 1) + " & 3)") : values.value(type, 0);
        List<String> cases =
                isDense ? List.of("case 0", "case 1", "case 2") : List.of("case 1", "case 40, 7", "case 127");
        if (choices.percent(25)) {
            Primitive result = choices.type();
            String arms = cases.get(0) + " -> " + values.value(result, 1) + ";\n" + cases.get(1) + " -> "
                    + values.value(result, 0) + ";\ndefault -> " + values.value(result, 0) + ";\n";
            return declare(result, "switch (" + key + ") {\n" + arms + "}") + statement(0);
        }
        StringBuilder text = new StringBuilder("switch (" + key + ") {\n");
        for (String label : List.of(cases.get(0), cases.get(1), choices.pick(cases.get(2), "default"))) {
            text.append(label).append(": ").append(
                    choices.percent(30) ? block(depth - 1) : "{\n" + statement(0) + "}\n");
            text.append(choices.pick("break;\n", "break;\n", "",
                    "if (true) continue " + labels.get(labels.size() - 1) + ";\n"));
        }
        return text.append("}\n").toString();
    }
}
