import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes expressions, by filling in the templates of {@link Forms}. */
final class Expressions {
    private static final Pattern WORD = Pattern.compile("\\$(\\w+)");
    private static final Pattern ASSIGNMENT = Pattern.compile("\\$it(\\+\\+| [+^]?= )");
    private static final int DEEPEST = 3;

    private final Draft draft;
    private final Choices choices;
    private int depth;

    Expressions(Draft draft) {
        this.draft = draft;
        this.choices = draft.choices;
    }

    /**
     * In a template, $it is the subject and $same another of its form. $item is something that it can hold,
     * $fresh a new one, and $Item their type. $node is a node that a static field reaches. $int is any
     * number; $slot is below 2, $index below 4, and $far large. $t and $v are new names.
     */
    String fill(String template, Form form, String subject, Scope scope) {
        String suffix = template.contains("$t") || template.contains("$v") ? draft.name("") : "";
        depth++;
        String code = WORD.matcher(template).replaceAll(word
                -> Matcher.quoteReplacement(
                        word.group(1).equals("it") ? subject : meaning(word.group(1), suffix, form, scope)));
        depth--;
        return code;
    }

    private String meaning(String word, String suffix, Form form, Scope scope) {
        return switch (word) {
            case "same" -> item(form, scope);
            case "item" -> item(form.item, scope);
            case "fresh" -> made(form.item, Scope.empty().on(Variable.NO_DEVICE));
            case "Item" -> form.item.type;
            case "node" -> isHeld(Forms.NODE, scope) ? held(Forms.NODE, scope) : "NIL";
            case "int" -> number(scope);
            case "slot" -> "" + choices.below(2);
            case "index" -> "" + choices.below(4);
            case "far" -> "" + choices.below(5000);
            case "t", "v" -> word + suffix;
            default -> throw new IllegalArgumentException("no template has $" + word);
        };
    }

    String number(Scope scope) {
        boolean isConstant = depth >= DEEPEST || scope.usable().isEmpty() || choices.percent(25 * depth + 20);
        return isConstant ? "" + choices.below(200) : read(scope);
    }

    /** An int that depends on a variable. */
    String read(Scope scope) {
        if (scope.usable().isEmpty()) {
            return number(scope);
        }
        Variable variable = choices.pick(scope.usable());
        Form form = variable.form();
        if (form.item != null && (form.reads.isEmpty() || choices.percent(70))) {
            return onItem(form.item.reads, variable, scope);
        }
        return onVariable(form.reads, variable, scope);
    }

    static List<String> allowed(List<String> templates, Variable variable) {
        return templates.stream().filter(template -> !variable.isFinal() || !assigns(template)).toList();
    }

    private static boolean assigns(String template) {
        return ASSIGNMENT.matcher(template).find();
    }

    /** Applies one of the templates to the variable. */
    String onVariable(List<String> templates, Variable variable, Scope scope) {
        String template = choices.pick(allowed(templates, variable));
        String subject =
                assigns(template) ? owner(variable, scope) + variable.name() : value(variable, scope);
        return fill(template, variable.form(), subject, scope);
    }

    /** Applies one of the templates to what the variable holds. */
    String onItem(List<String> templates, Variable holder, Scope scope) {
        return fill(choices.pick(templates), holder.form().item,
                onVariable(holder.form().routes, holder, scope), scope);
    }

    /** What goes before the name of a field or of its getter. */
    String owner(Variable variable, Scope scope) {
        if (variable.home() != Variable.Home.FIELD) {
            return "";
        }
        boolean isOwn = scope.self != null && choices.percent(70);
        return scope.use(isOwn ? scope.self : choices.pick(scope.boxes())) + ".";
    }

    String value(Variable variable, Scope scope) {
        if (variable.home() == Variable.Home.LOCAL) {
            return scope.use(variable);
        }
        if (choices.percent(25)) {
            draft.addBeside(
                    variable, "%s() { return %s; }".formatted(variable.declaration(), variable.name()));
            return owner(variable, scope) + variable.name() + "()";
        }
        if (variable.home() == Variable.Home.STATIC && variable.isFinal() && scope.parameters != null
                && choices.percent(30)) {
            scope.parameters.add(variable);
        }
        return owner(variable, scope) + variable.name();
    }

    /** An array, record, lambda or node; mostly one that is held already, so that many ways lead to it. */
    String item(Form form, Scope scope) {
        return depth <= DEEPEST && isHeld(form, scope) && choices.percent(70) ? held(form, scope)
                                                                              : made(form, scope);
    }

    String made(Form form, Scope scope) {
        if (form == Forms.NODE && !mayPublish(scope)) {
            return "NIL";
        }
        Predicate<String> ends = template -> depth < DEEPEST || !template.contains("$same");
        return fill(choices.pick(form.makers.stream().filter(ends).toList()), form, null, scope);
    }

    boolean mayPublish(Scope scope) {
        return scope.isHost || draft.has(Topic.PUBLISHING);
    }

    private boolean isHeld(Form form, Scope scope) {
        return !holders(form, scope).isEmpty();
    }

    private String held(Form form, Scope scope) {
        Variable holder = choices.pick(holders(form, scope));
        return onVariable(holder.form().routes, holder, scope);
    }

    private static List<Variable> holders(Form form, Scope scope) {
        return scope.usable().stream().filter(variable -> variable.form().item == form).toList();
    }
}
