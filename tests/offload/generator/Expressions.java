import java.util.ArrayList;
import java.util.List;

/** Values, conditions and subscripts, at the place in the loops that the fields describe. */
final class Expressions {
    /** It goes along the rows from 2 to n + 1, in either direction. */
    Operands.Value row;

    /** It stays below m. Null outside an inner loop over columns. */
    Operands.Value column;

    final List<Operands.Value> locals = new ArrayList<>();

    private final Choices choices;
    private final Operands operands;

    Expressions(Choices choices, Operands operands) {
        this.choices = choices;
        this.operands = operands;
    }

    /** An element, to load or to store. */
    record Element(Operands.Array array, List<Operands.Value> subscripts) {
        Operands.Value load() {
            return new Operands.Value(array.type(), array.load(subscripts));
        }

        String store(String value) {
            return array.store(subscripts, value);
        }
    }

    private Element element(Operands.Role role, Primitive type, Operands.Value... subscripts) {
        return new Element(operands.array(role, type), List.of(subscripts));
    }

    Operands.Value ofRow(String pattern) {
        return new Operands.Value(row.type(), "(" + pattern.replace("$", row.text()) + ")");
    }

    private Operands.Value nearRow() {
        return choices.isWild && choices.percent(30) ? anyRow()
                                                     : ofRow(choices.pick("$", "$", "$ - 1", "$ + 2"));
    }

    private Operands.Value anyRow() {
        if (choices.risks(35)) {
            Primitive type = choices.numberType();
            Operands.Array places =
                    operands.newArray(Operands.Role.INPUT, type, choices.pick("PLACES", "PLACES", "EDGES"));
            return new Operands.Value(type, places.load(List.of(row)));
        } else if (choices.risks(15)) {
            return ofRow(choices.pick("$ + 9", "$ - 40", "$ * $", "$ + Integer.MAX_VALUE", "$ << 30", "-$"));
        }
        return ofRow(choices.pick("n + 2 - $", "$ / 2", "$ >> 1", "$ * 7 % (n + 4)", "3",
                "Math.min($, n / 2)", "(char) $", "$ & ~3"));
    }

    /** Below 100, unless it may throw. */
    Operands.Value smallSubscript() {
        Primitive type = choices.integerType();
        String value = value(type, 1);
        if (choices.risks(10)) {
            return new Operands.Value(
                    type, type.cast("(" + value + choices.pick(" & 127", " % 100", " >>> 1") + ")"));
        }
        String small = choices.pick(
                "($ & 63)", "($ & 15)", "Math.abs($ % 100)", "($ % 50 + 50)", "Math.max(0, Math.min(99, $))");
        return new Operands.Value(type, type.cast(small.replace("$", value)));
    }

    private Operands.Value anyColumn() {
        if (column == null) {
            return new Operands.Value(Primitive.INT, choices.pick("0", "m - 1", "m / 2"));
        }
        return choices.percent(75) ? column
                                   : new Operands.Value(Primitive.INT, "m - 1 - " + column.as(Primitive.INT));
    }

    private Element inGrid(Primitive type, boolean writes) {
        Operands.Value place = writes && !choices.isWild ? row : nearRow();
        return switch (choices.below(8)) {
            case 0 -> element(Operands.Role.TRANSPOSED, type, anyColumn(), place);
            case 1 ->
                element(Operands.Role.CUBE, type, row, anyColumn(),
                        new Operands.Value(Primitive.INT, choices.pick("0", "1")));
            case 2 -> element(Operands.Role.FLAT, type, ofRow("$ * m + (int) (" + anyColumn().text() + ")"));
            default ->
                element(writes ? Operands.Role.GRID_OUTPUT : Operands.Role.GRID_INPUT, type, place,
                        anyColumn());
        };
    }

    Element target(Primitive type) {
        if (column != null ? choices.percent(75) : choices.risks(6)) {
            return inGrid(type, true);
        } else if (choices.percent(12)) {
            return element(Operands.Role.WIDE, type, ofRow(choices.pick("2 * $", "2 * $ + 1")));
        }
        return element(Operands.Role.OUTPUT, type, choices.isWild ? nearRow() : row);
    }

    Element source(Primitive type) {
        if (column != null ? choices.percent(60) : choices.risks(5)) {
            return inGrid(type, choices.isWild && choices.percent(30));
        } else if (choices.percent(8)) {
            return element(Operands.Role.TABLE, type, smallSubscript());
        } else if (choices.risks(1)) {
            return element(choices.percent(50) ? Operands.Role.EMPTY : Operands.Role.SHORTER, type, row);
        }
        return choices.percent(choices.isWild ? 25 : 6) ? target(type)
                                                        : element(Operands.Role.INPUT, type, nearRow());
    }

    private Operands.Value leaf(Primitive type) {
        int roll = choices.below(100);
        if (roll < 55) {
            return source(choices.percent(60) ? type : choices.type()).load();
        } else if (roll < 57 && !choices.isSafe) {
            Operands.Array array = operands.array(Operands.Role.INPUT, Primitive.INT);
            boolean suits = array.isResident() && array.type() == Primitive.INT;
            return suits ? new Operands.Value(Primitive.INT,
                                   "Helpers.distanceToLarger(" + array.name() + ", " + row.text() + ")")
                         : row;
        } else if (roll < 72 && !locals.isEmpty()) {
            return choices.pick(locals);
        } else if (roll < 80 && !operands.variables().isEmpty()) {
            return choices.pick(operands.variables());
        }
        return roll < 87    ? row
                : roll < 93 ? operands.input(type)
                            : new Operands.Value(type, choices.literal(type, 25));
    }

    String value(Primitive type, int depth) {
        if (depth == 0 || choices.percent(15)) {
            return leaf(type).as(type);
        } else if (type == Primitive.BOOLEAN) {
            return condition(depth - 1);
        } else if (choices.percent(10)) {
            Primitive other = choices.type();
            return type.from(other, value(other, depth - 1));
        } else if (choices.percent(10)) {
            return type.cast(
                    "(" + condition(0) + " ? " + value(type, depth - 1) + " : " + value(type, 0) + ")");
        }
        String pattern = type.isFloating() ? floatingOperation() : integerOperation();
        String right = pattern.contains("#") ? value(type, choices.below(depth)) : "";
        return type.cast("(" + pattern.replace("$", value(type, depth - 1)).replace("#", right) + ")");
    }

    private String floatingOperation() {
        return choices.percent(75)
                ? "$ " + choices.pick("+", "-", "*", "*", "/") + " #"
                : choices.pick("Math.min($, #)", "Math.max($, #)", "Math.abs($)", "Math.sqrt($)", "- $",
                          "$ % 3", "Math.floor($)", "Math.round($)", "Math.signum($)");
    }

    private String integerOperation() {
        if (choices.percent(60)) {
            return "$ " + choices.pick("+", "+", "-", "*", "&", "|", "^", ">>", "<<", ">>>") + " #";
        } else if (choices.percent(45)) {
            String divisor = choices.risks(30) ? choices.pick("(# | 1)", "(# + 50)", "m")
                                               : choices.pick("7", "-4", "-1", "16", "1000003");
            return choices.pick("$ / ", "$ % ") + divisor;
        }
        return choices.risks(8) ? choices.pick("Math.addExact($, #)", "Math.toIntExact($)")
                                : choices.pick("Math.min($, #)", "Math.max($, #)", "Math.abs($)", "- $", "~$",
                                          "Math.floorMod($, 9)", "Long.bitCount($)", "Long.compare($, #)",
                                          "Long.numberOfLeadingZeros($)", "Integer.rotateLeft((int) $, 5)",
                                          "Helpers.clamp($, #)", "helpers.scaled($)",
                                          "Helpers.greatestCommonDivisor($ & 255, 60)");
    }

    String condition(int depth) {
        Primitive type = choices.type();
        String one = type == Primitive.BOOLEAN
                ? choices.pick("", "!") + value(type, 0)
                : value(type, depth) + choices.pick(" < ", " >= ", " != ", " > ", " <= ") + value(type, 0);
        if (choices.percent(10)) {
            one = row.text() + choices.pick(" == 2", " > 3", " < n", " != n + 1", " % 3 == 0");
        }
        return "(" + one + (choices.percent(20) ? choices.pick(" && ", " || ") + condition(0) : "") + ")";
    }

    /** It holds for about one row in a hundred. */
    String rareCondition() {
        Operands.Array array = operands.newArray(Operands.Role.INPUT, choices.integerType(), "SMALL");
        return "(" + array.load(List.of(row)) + " == " + choices.pick("3", "49", "8") + ")";
    }
}
