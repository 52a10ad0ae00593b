import java.util.ArrayList;
import java.util.List;

/** The arrays and variables of one method. Each is declared when a statement first wants it. */
final class Operands {
    /** What an array is for. Those of one role have one shape, so that the same subscripts suit them. */
    enum Role {
        INPUT("n + 4"),
        OUTPUT("n + 4"),
        WIDE("2 * n + 9"),
        GRID_INPUT("n + 4, m"),
        GRID_OUTPUT("n + 4, m"),
        CUBE("n + 4, m, 2"),
        CUBE_INPUT("n + 4, m, 2"),
        CELLS("m, 2"),
        TRANSPOSED("m, n + 4"),
        FLAT("(n + 4) * m"),
        TABLE("100"),
        BINS("100"),
        SHORTER("n / 3"),
        EMPTY("0");

        final String shape;

        Role(String shape) {
            this.shape = shape;
        }

        int rank() {
            return shape.split(",").length;
        }
    }

    /** An expression of a known type, such as a variable or a subscript. */
    record Value(Primitive type, String text) {
        String as(Primitive wanted) {
            return wanted.from(type, text);
        }
    }

    record Array(String name, Primitive type, Role role, boolean isResident) {
        String load(List<Value> subscripts) {
            return isResident ? name + ".get(" + list(subscripts, ", ") + ")"
                              : name + "[" + list(subscripts, "][") + "]";
        }

        String store(List<Value> subscripts, String value) {
            return isResident ? name + ".set(" + list(subscripts, ", ") + ", " + value + ");\n"
                              : load(subscripts) + " = " + value + ";\n";
        }

        String typeName() {
            return isResident ? type.residentClass() : type + "[]".repeat(role.rank());
        }

        private String list(List<Value> subscripts, String separator) {
            boolean takesLong = isResident && role.rank() == 1;
            List<String> texts = new ArrayList<>();
            for (Value subscript : subscripts) {
                boolean suits =
                        !subscript.type.isFloating() && (takesLong || subscript.type != Primitive.LONG);
                texts.add(suits ? subscript.text : subscript.as(Primitive.INT));
            }
            return String.join(separator, texts);
        }
    }

    /** The chance that a new array is resident. */
    int residentChance = 75;

    private final Choices choices;
    private final StringBuilder declarations = new StringBuilder();
    private final List<Array> arrays = new ArrayList<>();
    private final List<Value> variables = new ArrayList<>();
    private final List<String> results = new ArrayList<>();
    private final List<String> fields = new ArrayList<>();

    Operands(Choices choices) {
        this.choices = choices;
    }

    String declarations() {
        return declarations.toString();
    }

    String result() {
        return String.join(" + \" \" + ", results.isEmpty() ? List.of("0") : results);
    }

    /** What comes next shares no array and no variable with what came before. */
    void forget() {
        arrays.clear();
        variables.clear();
    }

    void add(Array array) {
        arrays.add(array);
    }

    /** One that is there already, or a new one of that type. */
    Array array(Role role, Primitive type) {
        List<Array> known = arrays.stream().filter(array -> array.role == role).toList();
        if (!known.isEmpty() && choices.percent(known.size() > 2 ? 90 : 55)) {
            return choices.pick(known);
        }
        List<Array> alike =
                arrays.stream()
                        .filter(array
                                -> array.role.shape.equals(role.shape) && !array.name.startsWith("between"))
                        .toList();
        Array array = !alike.isEmpty() && choices.percent(8)
                ? alias(choices.pick(alike), role)
                : newArray(role, type, choices.percent(15) ? "EDGES" : choices.pick("SMALL", "SMALL", "ANY"));
        arrays.add(array);
        return array;
    }

    /** No other statement gets it, so its values stay as they were filled in. */
    Array newArray(Role role, Primitive type, String fill) {
        boolean isFirst = declarations.indexOf("Array") < 0;
        boolean isResident = type.hasResidentArray() && (isFirst || choices.percent(residentChance));
        Array array = new Array(choices.name("a"), type, role, isResident);
        declare(array,
                "inputs.make(%s.class, Inputs.Storage.%s, Inputs.Fill.%s, %s)".formatted(
                        type, storage(array), fill, role.shape));
        return array;
    }

    private String storage(Array array) {
        if (!array.isResident) {
            return "HOST";
        } else if (choices.percent(4)) {
            choices.hasAwkwardArray = true;
            return choices.pick("BIG_ENDIAN", "FORTRAN", "UNSIGNED");
        }
        return choices.percent(70) ? "ALLOCATED" : choices.pick("FILE", "RAW", "SHARDS");
    }

    /**
     * The bits of a NaN that arithmetic gives are not specified, so only integers are seen as another type.
     */
    private Array alias(Array other, Role role) {
        boolean changesType =
                other.isResident && role.rank() == 1 && !other.type.isFloating() && choices.percent(25);
        Array array = new Array(
                choices.name("a"), changesType ? Primitive.BYTE : other.type, role, other.isResident);
        String view = changesType ? "bytesOf" : choices.pick("same", "openAgain", "openLink", "shareShards");
        choices.hasAwkwardArray |= changesType || view.equals("shareShards");
        declare(array,
                "inputs." + (other.isResident ? view : "same") + "(" + other.name
                        + (changesType ? ", " + role.shape : "") + ")");
        return array;
    }

    private void declare(Array array, String value) {
        declarations.append("%s %s = (%1$s) %s;\n".formatted(array.typeName(), array.name, value));
    }

    /** A variable that the loops change: a new one, unless the nest is wild. */
    Value variable(Primitive type) {
        if (!variables.isEmpty() && choices.percent(choices.isWild ? 50 : 10)) {
            return choices.pick(variables);
        }
        Value variable = newVariable(type, choices.literal(type, 50));
        variables.add(variable);
        return variable;
    }

    List<Value> variables() {
        return variables;
    }

    /** A local, or now and then a field. It is part of the result. */
    Value newVariable(Primitive type, String first) {
        String field = choices.pick("fields.own", "Fields.shared") + type.name();
        boolean isField = choices.percent(12) && !fields.contains(field);
        String name = isField ? field : choices.name("v");
        fields.add(name);
        declarations.append((isField ? "" : type + " ") + name + " = " + first + ";\n");
        results.add(type == Primitive.CHAR ? "(int) " + name : name);
        return new Value(type, name);
    }

    /** A local that the loops only read. */
    Value input(Primitive type) {
        String name = choices.name("k");
        declarations.append(type + " " + name + " = " + choices.literal(type, 25) + ";\n");
        return new Value(type, name);
    }
}
