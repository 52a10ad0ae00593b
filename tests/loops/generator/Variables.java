import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The variables of one case, each declared when code first asks for one, and the case's random choices. */
final class Variables {
    enum Place { STATIC, FIELD, LOCAL, ITERATION }

    /** A fixed variable is never assigned again, so lambdas may use it. */
    record Variable(String type, String name, String value, Place place, boolean isFixed) {}

    final Random random;
    final boolean hasInstance;

    /** The lambdas around the outer loop's body, or -1 while code is written that is not in it. */
    int bodyLambdas = -1;

    private final List<Variable> all = new ArrayList<>();
    private int names;

    Variables(long seed) {
        // Random's first values are alike for seeds that are near each other.
        random = new Random(seed * 0x9e3779b97f4a7c15L);
        hasInstance = percent(50);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String name(String start) {
        return start + names++;
    }

    /** A place that lasts for the whole loop. */
    Place outerPlace() {
        return percent(70) ? Place.LOCAL : memberPlace();
    }

    private Place memberPlace() {
        return hasInstance && percent(60) ? Place.FIELD : Place.STATIC;
    }

    String declare(String type, String start, String value, Place place, boolean isFixed) {
        all.add(new Variable(type, name(start), value, place, isFixed));
        return all.get(all.size() - 1).name();
    }

    /** A variable that code in this scope may read, and on request assign, or change the object of. */
    String find(Kind kind, Scope scope, boolean isAssigned, boolean isChanged, Supplier<String> firstValue) {
        boolean isPrivate = scope.isIsolated() && (isAssigned || isChanged) && bodyLambdas >= 0;
        List<Variable> usable =
                of(kind).filter(variable
                                -> isVisible(variable, scope) && !(isAssigned && variable.isFixed())
                                        && (!isPrivate || variable.place() == Place.ITERATION))
                        .toList();
        if (!usable.isEmpty() && percent(usable.size() == 1 ? 65 : 90)) {
            return pick(usable).name();
        }
        Place place = isPrivate || bodyLambdas >= 0 && percent(12) ? Place.ITERATION : outerPlace();
        boolean isCaptured = isCaptured(place, scope);
        if (isCaptured && isAssigned) {
            place = memberPlace();
        }
        boolean isFixed = !isAssigned && (isCaptured || percent(30));
        return declare(kind.type, kind.word() + "_", aliasOr(kind, place, firstValue.get()), place, isFixed);
    }

    private String aliasOr(Kind kind, Place place, String value) {
        // Members are set before locals. An iteration's variable that named an outer object would not be
        // private.
        List<Variable> earlier =
                of(kind).filter(variable
                                -> place == Place.ITERATION ? variable.place() == place
                                                            : variable.place().compareTo(place) <= 0)
                        .toList();
        return !kind.isValue() && !earlier.isEmpty() && percent(35) ? pick(earlier).name() : value;
    }

    private Stream<Variable> of(Kind kind) {
        return all.stream().filter(variable -> variable.name().startsWith(kind.word() + "_"));
    }

    private boolean isVisible(Variable variable, Scope scope) {
        return (variable.place() != Place.ITERATION || bodyLambdas >= 0)
                && (variable.isFixed() || !isCaptured(variable.place(), scope));
    }

    private boolean isCaptured(Place place, Scope scope) {
        return place == Place.LOCAL && scope.lambdas() > 0
                || place == Place.ITERATION && scope.lambdas() > bodyLambdas;
    }

    String declarations(Place place) {
        return lines(place,
                variable
                -> (place == Place.STATIC ? "static " : "") + variable.type() + " " + variable.name() + " = "
                        + variable.value() + ";");
    }

    /** An expression that holds the iteration's own variables. */
    String iterationValues() {
        return "new Object[] {" + lines(Place.ITERATION, variable -> variable.name() + ",").replace('\n', ' ')
                + "}";
    }

    /** Statements that give the digest each local, under its name with this ending. */
    String digestOfLocals(String ending) {
        return lines(Place.LOCAL,
                variable -> "digest.add(\"" + variable.name() + ending + "\", " + variable.name() + ");");
    }

    private String lines(Place place, Function<Variable, String> line) {
        return all.stream()
                .filter(variable -> variable.place() == place)
                .map(line)
                .collect(Collectors.joining("\n"));
    }
}
