import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Usage: LoopGenerator FIRST COUNT FOLDER FORMS. Writes the classes CaseN, each with one random loop over
 * resident arrays and objects. A case depends only on its number.
 */
public final class LoopGenerator {
    private enum Style { GENERAL, STREAM, PIPELINE, INDEPENDENT, PARALLEL, FALSELY_INDEPENDENT }

    private static final List<Style> STYLES = List.of(Style.GENERAL, Style.INDEPENDENT, Style.GENERAL,
            Style.FALSELY_INDEPENDENT, Style.GENERAL, Style.PIPELINE, Style.GENERAL, Style.STREAM,
            Style.GENERAL, Style.FALSELY_INDEPENDENT, Style.GENERAL, Style.INDEPENDENT, Style.PARALLEL);
    private static final Scope OUTSIDE = new Scope("0", "0", List.of(), 0, true, false);
    private static final String LOCALS = "/* locals */";
    private static final String CLASS =
            "import java.util.*;\nimport java.util.function.*;\nimport java.util.stream.*;\n"
            + "import situ.*;\n/* %s */\nfinal class %s {\n%s\n%s\n%sObject run(Digest digest) {\n%s\n%s\n%s\nreturn \"end\";\n}\n}";

    private final String name;
    private final Style style;
    private final Variables variables;
    private final Residents residents;
    private final Expander expander;

    private LoopGenerator(int number) {
        name = "Case" + number;
        style = STYLES.get(number % STYLES.size());
        variables = new Variables(number);
        residents = new Residents(variables);
        expander = new Expander(variables, residents, name);
    }

    public static void main(String[] arguments) throws IOException {
        Forms.read(Path.of(arguments[3]));
        int first = Integer.parseInt(arguments[0]);
        for (int number = first; number < first + Integer.parseInt(arguments[1]); number++) {
            Files.writeString(
                    Path.of(arguments[2], "Case" + number + ".java"), new LoopGenerator(number).source());
        }
    }

    private String source() {
        String loop = style == Style.PIPELINE ? pipeline() : loop();
        // The bars of a multiple catch are those that a capital follows.
        String[] around = variables.pick(Forms.of("surroundings")).split("\\| (?![A-Z])");
        String code = outside(around[0]) + "\n" + loop + "\n" + outside(around[1]);
        // The first digest of the locals keeps their objects, in case the loop drops them or ends the method.
        return indented(CLASS.formatted(style, name, variables.declarations(Variables.Place.STATIC),
                variables.declarations(Variables.Place.FIELD), variables.hasInstance ? "" : "static ",
                variables.declarations(Variables.Place.LOCAL), variables.digestOfLocals(" at first"),
                code.replace(LOCALS, "\n" + variables.digestOfLocals("") + "\n")));
    }

    private String outside(String form) {
        return expander.expand(form.replace("$locals", LOCALS), OUTSIDE);
    }

    private String pipeline() {
        boolean isParallel = variables.percent(50);
        String form = "$set:object = IntStream.range(0, $rows)" + (isParallel ? ".parallel()" : "")
                + variables.pick(Forms.of("pipelines")) + ";";
        return expander.expand(
                form, new Scope("0", "0", List.of(), 0, isParallel || variables.percent(50), false));
    }

    private String loop() {
        int lambdas = style == Style.STREAM || style == Style.PARALLEL ? 1 : 0;
        String form = variables.pick(Forms.of(style == Style.PARALLEL ? "parallel loops"
                        : lambdas > 0                                 ? "stream loops"
                                                                      : "loops"));
        String row = variables.name("row");
        Map<String, String> filled = new HashMap<>(Map.of("$new1", row, "$label", "outer:"));
        if (form.contains("$counter")) {
            filled.put("$counter", variables.declare("int", "counter", "-1", variables.outerPlace(), false));
        }
        String[] ends = expander.expand(form, OUTSIDE, filled).split("\\|");
        boolean isIsolated = style != Style.GENERAL && style != Style.STREAM;
        boolean isSafe = style == Style.PARALLEL || variables.percent(isIsolated ? 75 : 50);
        variables.bodyLambdas = lambdas;
        String body = body(
                new Scope(row, row, lambdas > 0 ? List.of() : List.of("outer"), lambdas, isSafe, isIsolated));
        variables.bodyLambdas = -1;
        return ends[0] + "\n" + variables.declarations(Variables.Place.ITERATION) + "\n" + body + ends[1];
    }

    private String body(Scope scope) {
        List<String> statements = new ArrayList<>();
        for (int count = 1 + variables.random.nextInt(5); count > 0; count--) {
            statements.add(expander.statement(scope));
        }
        String read = variables.pick(List.of("$own:moments.add($read);\n", "$own:list.add((int) $read);\n",
                "$set:double += $read;\n", "$own:ints[0] += $read;\n"));
        statements.add(variables.random.nextInt(statements.size() + 1), expander.expand(read, scope));
        if (scope.isIsolated()) {
            statements.add(output(Forms.of("outputs"), scope));
        }
        if (style == Style.FALSELY_INDEPENDENT) {
            statements.add(output(Forms.of("false outputs"), scope));
        }
        // Otherwise much of what an iteration does to its own variables is never seen.
        if (variables.percent(scope.isIsolated() ? 50 : 15)) {
            statements.add(output(List.of("$out[$row] = " + variables.iterationValues()
                                          + "; | Object[] | new Object[$rows]"),
                    scope));
        }
        return String.join("", statements);
    }

    private String output(List<String> forms, Scope scope) {
        String[] parts = variables.pick(forms).split(" \\| ");
        String out = variables.declare(parts[1], "out", outside(parts[2]), variables.outerPlace(), true);
        return expander.expand(parts[0], scope, new HashMap<>(Map.of("$out", out))) + "\n";
    }

    private static String indented(String source) {
        StringBuilder text = new StringBuilder();
        int depth = 0;
        for (String line : source.lines().map(String::strip).filter(line -> !line.isEmpty()).toList()) {
            text.append("    ".repeat(line.startsWith("}") ? depth - 1 : depth)).append(line).append('\n');
            depth += line.replace("}", "").length() - line.replace("{", "").length();
        }
        return text.toString();
    }
}
