import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a form, which is Java with holes, into Java. The holes are:
 *
 * <pre>
 * $int, $link, ...   an expression of that {@link Kind}
 * $var:KIND          a variable to read
 * $own:KIND          a variable whose object may be changed
 * $set:KIND          a variable that may be assigned
 * $pure:HOLE         that hole without effects, in a lambda whose parameter is $new1
 * $new1              a new name
 * </pre>
 *
 * and the words in {@link #fill}. Holes of one form that end in the same digit are filled alike. $body,
 * $lambdaBody and $readAt take $new1 as their counter.
 */
final class Expander {
    private static final Pattern HOLE = Pattern.compile("\\$(?:(var|own|set|pure):)?(small|[a-zA-Z]+)(\\d?)");
    private static final int DEEPEST_EXPRESSION = 3;
    private static final int DEEPEST_BLOCK = 2;

    private final Variables variables;
    private final Residents residents;
    private final String caseName;
    private final boolean prints;
    private int expressionDepth;
    private int blockDepth;

    Expander(Variables variables, Residents residents, String caseName) {
        this.variables = variables;
        this.residents = residents;
        this.caseName = caseName;
        prints = variables.percent(8);
    }

    String expand(String form, Scope scope) {
        return expand(form, scope, new HashMap<>());
    }

    /** {@code filled} has the holes whose text is known. */
    String expand(String form, Scope scope, Map<String, String> filled) {
        Matcher hole = HOLE.matcher(form.replaceFirst("^[?!]", ""));
        StringBuilder text = new StringBuilder();
        while (hole.find()) {
            String part = filled.get(hole.group());
            if (part == null) {
                part = hole.group(1) == null ? fill(hole.group(2), scope, filled.get("$new1"))
                                             : fill(hole.group(1), hole.group(2), scope, filled.get("$new1"));
            }
            if (!hole.group(3).isEmpty()) {
                filled.put(hole.group(), part);
            }
            hole.appendReplacement(text, Matcher.quoteReplacement(part));
        }
        return hole.appendTail(text).toString();
    }

    private String fill(String use, String word, Scope scope, String parameter) {
        if (use.equals("pure")) {
            return fill(word,
                    scope.inLambda("Math.floorMod(" + parameter + ", " + residents.rows + ")", true), null);
        }
        return variable(Kind.named(word), scope, use.equals("set"), use.equals("own"));
    }

    private String fill(String word, Scope scope, String counter) {
        return switch (word) {
            case "new" -> variables.name("v");
            case "small" -> String.valueOf(variables.random.nextInt(20));
            case "case" -> caseName;
            case "rows" -> String.valueOf(residents.rows);
            case "length" -> residents.length();
            case "row" -> scope.row();
            case "inner" -> scope.counter();
            case "rare" ->
                expand(variables.pick(List.of("($row == $rows * 2 / 3)", "($int % 13 == 4)", "($read < -4)")),
                        scope);
            case "read", "readOutside" -> nested(residents.read(!word.equals("read")), scope);
            case "readAt" -> expand(residents.readAt(), scope.inLoop(counter, ""));
            case "write", "writeOutside" -> expand(residents.write(!word.equals("write")), scope);
            case "copyTo" -> expand(residents.copyTo(), scope);
            case "copyFrom", "copyOutside" -> expand(residents.copyFrom(!word.equals("copyFrom")), scope);
            case "swap" -> expand(residents.swap(scope), scope);
            case "assign" ->
                expand("$set:K = $K;".replace("K", variables.pick(List.of(Kind.values())).word()), scope);
            case "jump" -> jump(scope);
            case "block" -> "{\n" + block(scope) + "}";
            case "riskyBlock" ->
                "{\n" + block(scope.withRisks()) + failure(scope.withRisks()) + block(scope) + "}";
            case "body" -> body(scope, counter);
            case "lambdaBody" ->
                "{\n" + block(scope.inLambda("(" + counter + " % " + residents.rows + ")", false)) + "}";
            default -> expression(Kind.named(word), scope);
        };
    }

    private String variable(Kind kind, Scope scope, boolean isAssigned, boolean isChanged) {
        return variables.find(kind, scope, isAssigned, isChanged,
                () -> expand(variables.pick(Forms.of("first " + kind.word())), scope));
    }

    private String expression(Kind kind, Scope scope) {
        if (expressionDepth >= DEEPEST_EXPRESSION
                || variables.percent(kind.isValue() ? 15 + 20 * expressionDepth : 55)) {
            boolean isNumber = kind == Kind.INT || kind == Kind.LONG || kind == Kind.DOUBLE;
            return isNumber && variables.percent(45)
                    ? nested("(" + kind.type + ") " + variables.pick(List.of("$row", "$read")), scope)
                    : variable(kind, scope, false, !kind.isValue());
        }
        return nested(choose(Forms.of(kind.word()), scope), scope);
    }

    private String nested(String form, Scope scope) {
        expressionDepth++;
        String text = expand(form, scope);
        expressionDepth--;
        return text;
    }

    private String choose(List<String> forms, Scope scope) {
        // Most loops should get far before they throw.
        boolean takesRisk = variables.percent(30);
        return variables.pick(forms.stream()
                        .filter(form -> scope.allows(form) && (takesRisk || !form.startsWith("?")))
                        .toList());
    }

    String statement(Scope scope) {
        if (!scope.isSafe() && variables.percent(25)) {
            return failure(scope);
        }
        if (prints && !scope.isIsolated() && variables.percent(20)) {
            return expand("if ($rare) { System.out.println(\"$case prints \" + $int); }\n", scope);
        }
        return expand(choose(blockDepth < DEEPEST_BLOCK && variables.percent(30) ? Forms.of("compounds")
                                                                                 : Forms.of("statements"),
                              scope),
                       scope)
                + "\n";
    }

    private String failure(Scope scope) {
        return expand(choose(Forms.of("failures"), scope), scope) + "\n";
    }

    private String block(Scope scope) {
        blockDepth++;
        String text = statement(scope) + (variables.percent(40) ? statement(scope) : "");
        blockDepth--;
        return text;
    }

    /** A jump to the label of this block goes on with the inner loop, as continue does. */
    private String body(Scope scope, String counter) {
        String label = variables.name("inner");
        return "{ " + label + ": {\n" + block(scope.inLoop(counter, label)) + "} }";
    }

    private String jump(Scope scope) {
        List<String> jumps = new ArrayList<>();
        for (String label : scope.labels()) {
            jumps.addAll(label.startsWith("inner")
                            ? List.of("break " + label + ";", "break;", "continue;")
                            : List.of("continue;", "continue " + label + ";", "continue " + label + ";",
                                      "break;", "break " + label + ";"));
        }
        jumps.add(scope.lambdas() > 0 ? "return;" : "return $object;");
        return expand(variables.pick(jumps), scope);
    }
}
