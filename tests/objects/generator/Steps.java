import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Writes the steps of a program's main method. A step decides where and when statements run. */
final class Steps {
    private final Draft draft;
    private final Choices choices;
    private final Expressions expressions;
    private final Statements statements;

    Steps(Draft draft, Expressions expressions) {
        this.draft = draft;
        this.choices = draft.choices;
        this.expressions = expressions;
        this.statements = new Statements(draft, expressions);
    }

    String any(Scope scope) {
        if (draft.sometimes(Topic.BATCHES, 20)) {
            return batch(scope);
        }
        return draft.sometimes(Topic.MAPS, 15) ? map(scope) : single(scope);
    }

    private String single(Scope scope) {
        if (draft.sometimes(Topic.CATCHING, 8)) {
            return catching(scope);
        }
        return switch (choices.below(14)) {
            case 0, 1, 2 -> statements.any(scope);
            case 3, 4 -> Statements.print(expressions.read(scope));
            case 5, 6 -> command(scope);
            case 7, 8 -> Statements.print(question(scope));
            case 9 -> Statements.print(task(scope));
            case 10 -> Statements.print(following(scope));
            case 11 -> forEach(scope);
            case 12 -> roundTrip(scope);
            default -> choices.percent(30) ? creation() : command(scope);
        };
    }

    private String command(Scope scope) {
        return call("void", inside -> statements.some(1, inside), scope) + ";\n";
    }

    private String question(Scope scope) {
        return call("int", statements::answering, scope);
    }

    private String call(String result, Function<Scope, String> body, Scope scope) {
        Variable box = choices.pick(scope.boxes());
        Scope inside = scope.on(box.device()).method(box);
        return box.name() + "." + statements.method(result, body.apply(inside), inside, scope);
    }

    /** The index chooses the box, so one method runs on both devices. */
    private String callOnEither(String result, Function<Scope, String> body, Variable index, Scope scope) {
        Variable box = Variable.local(draft.name("either"), Forms.BOX, Variable.NO_DEVICE);
        Scope inside = scope.on(Variable.NO_DEVICE).with(box).method(box);
        return "(%s %% 2 == 0 ? box0 : box1).".formatted(index.name())
                + statements.method(result, body.apply(inside), inside, scope);
    }

    private String task(Scope scope) {
        int device = choices.below(2);
        return "device%d.call(() -> {\n%s})".formatted(device, statements.answering(scope.on(device)));
    }

    /** A static method with a proxy among its arguments, which Situ may move. */
    private String following(Scope scope) {
        Variable box = choices.pick(scope.boxes());
        Scope inside = (choices.percent(80) ? scope.on(box.device()) : scope).method(null);
        inside.use(box);
        return statements.method("int", statements.answering(inside), inside, scope);
    }

    private String forEach(Scope scope) {
        Variable remote = choices.pick(scope.usable().stream().filter(Steps::isRemoteCollection).toList());
        Variable element = index();
        Scope inside = scope.on(remote.device()).without(remote).with(element);
        return "%s%s.forEach(%s -> {\n%s});\n".formatted(remote.name(),
                choices.pick("", ".stream().limit(3)"), element.name(), statements.some(1, inside));
    }

    private static boolean isRemoteCollection(Variable variable) {
        return variable.device() != Variable.NO_DEVICE && Forms.COLLECTIONS.contains(variable.form());
    }

    private String roundTrip(Scope scope) {
        List<Variable> candidates = scope.usable().stream().filter(Steps::keepsIdentity).toList();
        if (candidates.isEmpty()) {
            return command(scope);
        }
        String trip = choices.pick("box0.echo($t)", "box1.echo(box0.echo($t))", "device1.call(() -> $t)",
                "((Object[]) box1.echo(new Object[] {$t}))[0]");
        return expressions.fill("{ Object $t = $it; System.out.println($t == " + trip + "); }\n", null,
                expressions.value(choices.pick(candidates), scope), scope);
    }

    private static boolean keepsIdentity(Variable variable) {
        Form.Passing passing = variable.form().passing;
        return passing == Form.Passing.IDENTITY
                || passing != Form.Passing.VALUE && variable.home() == Variable.Home.STATIC
                && !variable.form().type.startsWith("Optional");
    }

    private String creation() {
        return Statements.print("device" + choices.below(2) + ".create(Box.class).digest()");
    }

    private String batch(Scope scope) {
        StringBuilder body = new StringBuilder();
        for (int count = 2 + choices.below(4); count > 0; count--) {
            body.append(queued(scope));
        }
        return "Situ.batch(() -> {\n" + body + "});\n";
    }

    private String queued(Scope scope) {
        if (draft.sometimes(Topic.CATCHING, 25)) {
            return catching(scope);
        }
        return switch (choices.below(6)) {
            case 0, 1, 2 -> command(scope);
            case 3 -> loop(scope);
            default -> single(scope);
        };
    }

    private String loop(Scope outer) {
        Variable index = index();
        Scope scope = outer.with(index);
        String body = draft.sometimes(Topic.CATCHING, 40)
                ? catching(scope)
                : callOnEither("void", inside -> statements.some(1, inside), index, scope) + ";\n";
        return "for (int %s : new int[] {%s}) {\n%s%s}\n".formatted(
                index.name(), inputs(), body, choices.percent(40) ? statements.any(scope) : "");
    }

    /** The second handler takes what the first does not, so no exception leaves a batch. */
    private String catching(Scope scope) {
        String body = (choices.percent(40) ? command(scope) : "") + call("void", statements::failing, scope)
                + ";\n" + (choices.percent(50) ? command(scope) : statements.any(scope));
        String failure = draft.name("failure");
        return "try {\n" + body + "} catch (IllegalStateException " + failure + ") {\n"
                + Statements.print(failure + ".getMessage()") + (choices.percent(40) ? command(scope) : "")
                + "} catch (IllegalArgumentException | ArithmeticException | IndexOutOfBoundsException "
                + failure + ") {\n" + (choices.percent(50) ? Statements.print(failure) : "box0.see(-1);\n")
                + (choices.percent(20) ? "} finally {\n" + command(scope) : "") + "}\n";
    }

    private String map(Scope outer) {
        if (choices.percent(15)) {
            return Statements.print("Situ.map(Situ.devices(), device -> device.call(() -> {\n"
                    + statements.answering(outer.on(Variable.NO_DEVICE)) + "}))");
        }
        Variable index = index();
        String function = index.name() + " -> " + mapped(index, outer.with(index));
        return Statements.print(choices.percent(50)
                        ? "Arrays.toString(Situ.map(new int[] {" + inputs() + "}, " + function + "))"
                        : "Situ.map(List.of(" + inputs() + "), " + function + ")");
    }

    /** The functions that Situ.map queues, replays and loops over. */
    private String mapped(Variable index, Scope scope) {
        Function<Scope, String> reading = inside -> "return " + expressions.read(inside) + ";\n";
        return switch (choices.below(6)) {
            case 0 -> question(scope);
            case 1, 2 -> callOnEither("int", statements::answering, index, scope);
            case 3 -> call("int", reading, scope) + " + " + callOnEither("int", reading, index, scope);
            case 4 -> question(scope) + " - " + expressions.read(scope);
            default -> "{\n" + statements.any(scope) + "return " + question(scope) + ";\n}";
        };
    }

    private Variable index() {
        return Variable.local(draft.name("index"), Forms.INDEX, Variable.NO_DEVICE);
    }

    private String inputs() {
        List<String> inputs = new ArrayList<>();
        for (int count = 2 + choices.below(4); count > 0; count--) {
            inputs.add("" + choices.below(20));
        }
        return String.join(", ", inputs);
    }

    /** Shows all variables as the host and each device see them, in any order. */
    List<String> ending(Scope scope) {
        draft.boxMembers.add("int digest() { return " + digest("seen", Variable.Home.FIELD, scope) + "; }");
        List<String> steps = new ArrayList<>();
        for (Variable box : scope.boxes()) {
            steps.add(choices.below(steps.size() + 1), Statements.print(box.name() + ".digest()"));
        }
        for (int device = 0; device < 2; device++) {
            String digest =
                    digest(digest("0", Variable.Home.STATIC, scope), Variable.Home.LOCAL, scope.on(device));
            steps.add(choices.below(steps.size() + 1),
                    Statements.print("device" + device + ".call(() -> " + digest + ")"));
        }
        StringBuilder onHost = new StringBuilder();
        for (Variable variable : scope.usable()) {
            onHost.append(Statements.print("Values.digest(" + expressions.value(variable, scope) + ")"));
        }
        steps.add(choices.below(steps.size() + 1), onHost.toString());
        return steps;
    }

    private static String digest(String start, Variable.Home home, Scope scope) {
        StringBuilder digest = new StringBuilder("Values.digestAll(" + start);
        scope.usable()
                .stream()
                .filter(variable -> variable.home() == home)
                .forEach(variable -> digest.append(", (Object) ").append(variable.name()));
        return digest + ")";
    }
}
