import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The resident arrays of one case, and the forms of code that use them. All have the case's number of rows.
 */
final class Residents {
    private static final List<String> ELEMENTS = List.of("byte", "short", "int", "long", "float", "double");

    private record Resident(String name, String element, List<Integer> shape) {
        int rowLength() {
            return shape.stream().skip(1).reduce(1, (a, b) -> a * b);
        }
    }

    final int rows;
    private final Variables variables;
    private final List<Resident> all = new ArrayList<>();

    Residents(Variables variables) {
        this.variables = variables;
        rows = variables.percent(8) ? 300 + variables.random.nextInt(700) : 1 + variables.random.nextInt(40);
    }

    private static String typeOf(String element) {
        return Character.toUpperCase(element.charAt(0)) + element.substring(1) + "Array";
    }

    private String filled(String element, List<Integer> shape) {
        return "Inputs." + element + "s(" + variables.random.nextInt(1000) + ", "
                + shape.stream().map(String::valueOf).collect(Collectors.joining(", ")) + ")";
    }

    private Resident any() {
        if (!all.isEmpty() && variables.percent(all.size() < 3 ? 75 : 100)) {
            return variables.pick(all);
        }
        all.add(!all.isEmpty() && variables.percent(25) ? alias(variables.pick(all)) : fresh());
        return all.get(all.size() - 1);
    }

    private Resident alias(Resident other) {
        String name =
                variables.declare(typeOf(other.element), "alias", other.name, Variables.Place.LOCAL, true);
        return new Resident(name, other.element, other.shape);
    }

    private Resident fresh() {
        String element = variables.pick(ELEMENTS), type = typeOf(element);
        List<Integer> shape = new ArrayList<>(List.of(rows));
        for (int more = variables.random.nextInt(3); more > 0; more--) {
            shape.add(1 + variables.random.nextInt(7));
        }
        String value = filled(element, shape);
        String name = variables.percent(15)
                ? variables.declare("Support.Holder<" + type + ">", "holder",
                          "new Support.Holder<>(" + value + ")", variables.outerPlace(), true)
                        + ".array"
                : variables.declare(type, "array", value, variables.outerPlace(), true);
        return new Resident(name, element, shape);
    }

    private String row() {
        return variables.percent(80) ? "$row"
                                     : variables.pick(List.of("($row + 1) % $rows", "$rows - 1 - $row",
                                               "$row / 2", "0", "Math.floorMod($int, $rows)"));
    }

    /** With {@code isOutside}, some iteration is likely to have a subscript out of range. */
    private String subscripts(Resident array, boolean isOutside) {
        List<String> subscripts = new ArrayList<>(List.of(row()));
        for (int length : array.shape.subList(1, array.shape.size())) {
            subscripts.add(variables.pick(List.of("" + variables.random.nextInt(length),
                    "Math.floorMod($inner, " + length + ")", "Math.floorMod($var:int, " + length + ")")));
        }
        if (isOutside) {
            int dimension = variables.random.nextInt(subscripts.size());
            subscripts.set(dimension, variables.pick(List.of("$row + 2", "$row * 2", "($rare ? -1 : 0)")));
        }
        return String.join(", ", subscripts);
    }

    String length() {
        return any().name + ".dim(0)";
    }

    String read(boolean isOutside) {
        Resident array = any();
        return array.name + ".get(" + subscripts(array, isOutside) + ")";
    }

    /** An element of the current row, by the counter of a plain numeric loop. */
    String readAt() {
        Resident array = any();
        return array.name + ".get($row"
                + array.shape.stream()
                          .skip(1)
                          .map(length -> ", $inner % " + length)
                          .collect(Collectors.joining())
                + ")";
    }

    String write(boolean isOutside) {
        Resident array = any();
        return array.name + ".set(" + subscripts(array, isOutside) + ", (" + array.element + ") "
                + variables.pick(List.of("$int", "$long", "$double")) + ");";
    }

    private static String buffer(Resident array) {
        return array.element + "[] $new1 = new " + array.element + "[" + array.rowLength() + "]; ";
    }

    String copyTo() {
        Resident array = any();
        return buffer(array) + array.name + ".copyTo((long) (" + row()
                + ") * $new1.length, $new1); Arrays.sort($new1); "
                + variables.pick(List.of("$set:double += $new1[$new1.length / 2];",
                        "$own:objects.add($new1);", "$set:int ^= Arrays.hashCode($new1);"));
    }

    String copyFrom(boolean isOutside) {
        Resident array = any();
        return buffer(array) + "Arrays.fill($new1, (" + array.element + ") $int); $new1[0]++; " + array.name
                + ".copyFrom((long) (" + (isOutside ? "$row + 1" : row()) + ") * $new1.length, $new1);";
    }

    /** Two arrays that change places, as the old and the new state of a simulation do. */
    String swap(Scope scope) {
        String element = variables.pick(ELEMENTS), type = typeOf(element);
        Variables.Place place = scope.lambdas() > 0 ? Variables.Place.STATIC : variables.outerPlace();
        String from = variables.declare(type, "from", filled(element, List.of(rows)), place, false);
        String to = variables.declare(type, "to", filled(element, List.of(rows)), place, false);
        return String.format(
                "%2$s.set($row, (%3$s) (%1$s.get($row / 2) + $int)); %4$s $new1 = %1$s; %1$s = %2$s; %2$s = $new1;",
                from, to, element, type);
    }
}
