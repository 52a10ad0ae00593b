import java.util.ArrayList;
import java.util.List;

/** Chooses a program's variables. Each may start with what an earlier one holds. */
final class Declarations {
    private static final String KIND =
            "enum Kind implements IntSupplier {\nFIRST, SECOND;\nint hits;\nfinal int[] marks = new int[4];\n"
            + "void hit() { hits++; }\n"
            + "public int getAsInt() { return FIRST.hits * 31 + SECOND.hits + Arrays.hashCode(marks); }\n}";

    private final Draft draft;
    private final Choices choices;
    private final Expressions expressions;
    private final List<Form> items = new ArrayList<>();
    private final StringBuilder locals = new StringBuilder();
    private Scope scope = Scope.empty();

    Declarations(Draft draft, Expressions expressions) {
        this.draft = draft;
        this.choices = draft.choices;
        this.expressions = expressions;
        chooseItems();
        if (draft.has(Topic.STATICS)) {
            declareStatics();
        }
        declareFields();
        declareLocals();
    }

    /** The start of the program's main method. */
    String locals() {
        return locals.toString();
    }

    Scope scope() {
        return scope;
    }

    private void chooseItems() {
        for (int count = draft.has(Topic.ARRAYS) ? 1 + choices.below(2) : 0; count > 0; count--) {
            items.add(Forms.array(choices.percent(10) ? "String" : choices.pick(Forms.PRIMITIVES)));
        }
        if (draft.has(Topic.VALUES)) {
            items.add(choices.percent(50) ? Forms.POINT : Forms.LAMBDA);
        }
    }

    private Form anyForm() {
        if (!items.isEmpty() && choices.percent(60)) {
            return holder(choices.pick(items));
        }
        return switch (choices.below(7)) {
            case 0, 1 -> choices.pick(Forms.COLLECTIONS);
            case 2, 3 -> choices.pick(Forms.COUNTERS);
            case 4 -> choices.percent(50) ? Forms.TEXT : Forms.primitive("int");
            default -> Forms.primitive(choices.pick(Forms.PRIMITIVES));
        };
    }

    private Form holder(Form item) {
        List<Form> holders = Forms.holders(item);
        return choices.percent(25) ? holders.get(0) : choices.pick(holders);
    }

    private void declareStatics() {
        if (draft.has(Topic.NODES)) {
            draft.staticMembers.add("static final Node NIL = new Node();");
            declareStatic(holder(Forms.NODE));
            declareStatic(holder(Forms.NODE));
        }
        if (choices.percent(30)) {
            draft.staticMembers.add(KIND);
            declareStatic(Forms.KIND);
        }
        for (int count = 2 + choices.below(3); count > 0; count--) {
            declareStatic(choices.percent(8) ? Forms.BUILDER : anyForm());
        }
    }

    private void declareStatic(Form form) {
        boolean isFinal = choices.percent(form.crosses() ? 30 : 60);
        Variable variable =
                new Variable(draft.name("shared"), form, Variable.Home.STATIC, isFinal, Variable.NO_DEVICE);
        draft.staticMembers.add("static " + declare(variable, expressions.made(form, scope)));
    }

    /** Their initialisers run on a device, and use the static fields. */
    private void declareFields() {
        Scope constructor = scope.on(Variable.NO_DEVICE);
        draft.boxMembers.add("int seen;\nvoid see(int value) { seen = seen * 31 + value; }");
        draft.boxMembers.add("Object echo(Object value) { return value; }");
        for (int count = 3 + choices.below(3); count > 0; count--) {
            declareField(anyForm(), choices.percent(20), constructor);
        }
        if (draft.has(Topic.NODES)) {
            declareField(Forms.LINK, false, constructor);
        }
    }

    private void declareField(Form form, boolean isFinal, Scope constructor) {
        Variable variable =
                new Variable(draft.name("field"), form, Variable.Home.FIELD, isFinal, Variable.NO_DEVICE);
        draft.boxMembers.add(declare(variable, expressions.made(form, constructor)));
    }

    private void declareLocals() {
        locals.append("Device device0 = Situ.devices().get(0), device1 = Situ.devices().get(1);\n");
        for (int box = 0; box < 3; box++) {
            declareLocal(Variable.local("box" + box, Forms.BOX, box % 2),
                    "device" + box % 2 + ".create(Box.class)");
        }
        declareRemote(choices.pick(Forms.COLLECTIONS));
        for (int count = 1 + choices.below(3); count > 0; count--) {
            Form form = items.isEmpty() ? choices.pick(Forms.COUNTERS) : holder(choices.pick(items));
            if (form.crosses()) {
                declareLocal(Variable.local(draft.name("local"), form, Variable.NO_DEVICE),
                        expressions.made(form, scope));
            } else {
                declareRemote(form);
            }
        }
    }

    /** Nothing else reaches what is copied, so the copy can stand for it on HotSpot. */
    private void declareRemote(Form form) {
        int device = choices.below(2);
        declareLocal(Variable.local(draft.name("remote"), form, device),
                "device" + device + ".copyOf(" + expressions.made(form, Scope.empty()) + ")");
    }

    private void declareLocal(Variable variable, String value) {
        locals.append(declare(variable, value)).append('\n');
    }

    private String declare(Variable variable, String value) {
        scope = scope.with(variable);
        return (variable.isFinal() ? "final " : "") + variable.declaration() + " = " + value + ";";
    }
}
