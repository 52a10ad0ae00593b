import java.util.List;
import java.util.stream.Collectors;

/** Writes statements that may run on either side, and the methods that hold them. */
final class Statements {
    private static final List<String> FAILURES =
            List.of("if ($int % 3 != 0) throw new IllegalStateException(\"at \" + $int);",
                    "if ($int % 2 == 0) throw new IllegalArgumentException();",
                    "{ int $t = 1 / ($int & 1); }", "(new int[2])[$int & 3]++;");

    private final Draft draft;
    private final Choices choices;
    private final Expressions expressions;

    Statements(Draft draft, Expressions expressions) {
        this.draft = draft;
        this.choices = draft.choices;
        this.expressions = expressions;
    }

    String some(int least, Scope scope) {
        StringBuilder code = new StringBuilder();
        for (int count = least + choices.below(3); count > 0; count--) {
            code.append(any(scope));
        }
        return code.toString();
    }

    String any(Scope scope) {
        if (draft.sometimes(Topic.PRINTING, 12) || scope.usable().isEmpty()) {
            return draft.has(Topic.PRINTING) ? print(expressions.read(scope)) : "";
        }
        if (choices.percent(10)) {
            Scope inside = scope.method(null);
            return method("void", any(inside), inside, scope) + ";\n";
        }
        return write(choices.pick(scope.usable()), scope) + "\n";
    }

    static String print(String expression) {
        return "System.out.println(" + expression + ");\n";
    }

    /** Writes before and after it may throw, so that it shows which of them happened. */
    String failing(Scope scope) {
        return some(0, scope) + expressions.fill(choices.pick(FAILURES), null, null, scope) + "\n"
                + some(0, scope);
    }

    /** A body that gives an int, and may only read. */
    String answering(Scope scope) {
        return some(0, scope) + "return " + expressions.read(scope) + " * 31 + " + expressions.read(scope)
                + ";\n";
    }

    /** Declares a method with that body, and gives its name and arguments as the caller writes them. */
    String method(String result, String body, Scope inside, Scope caller) {
        String name = draft.name(inside.self == null ? "helper" : "method");
        String parameters =
                inside.parameters.stream().map(Variable::declaration).collect(Collectors.joining(", "));
        String method = "%s %s(%s) {\n%s}".formatted(result, name, parameters, body);
        if (inside.self == null) {
            draft.staticMembers.add("static " + method);
        } else {
            draft.boxMembers.add(method);
        }
        return name + inside.parameters.stream().map(caller::use).collect(Collectors.joining(", ", "(", ")"));
    }

    private String write(Variable variable, Scope scope) {
        Form form = variable.form();
        if (form.item != null && !form.item.writes.isEmpty() && choices.percent(65)) {
            return expressions.onItem(form.item.writes, variable, scope);
        }
        boolean canChange = !Expressions.allowed(form.writes, variable).isEmpty();
        if (canReplace(variable, scope) && (!canChange || choices.percent(25))) {
            return replace(variable, scope);
        }
        return canChange ? expressions.onVariable(form.writes, variable, scope) : record(scope);
    }

    private boolean canReplace(Variable variable, Scope scope) {
        boolean isStatic = variable.home() == Variable.Home.STATIC;
        return !variable.isFinal()
                && (variable.form().crosses() || isStatic && expressions.mayPublish(scope));
    }

    private String replace(Variable variable, Scope scope) {
        String target = expressions.owner(variable, scope) + variable.name();
        String value = expressions.made(variable.form(), scope);
        if (choices.percent(60)) {
            return target + " = " + value + ";";
        }
        draft.addBeside(variable,
                "void %s(%s kept) { %1$s = kept; }".formatted(variable.name(), variable.form().type));
        return target + "(" + value + ");";
    }

    /** Keeps a value that was read where the end of the program will see it. */
    private String record(Scope scope) {
        if (scope.boxes().isEmpty()) {
            return "";
        }
        return scope.use(choices.pick(scope.boxes())) + ".see(" + expressions.read(scope) + ");";
    }
}
