import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What a piece of code may use. Code that may run on a device sees no proxy of another, which keeps a program
 * within the rules. A method's parameters are the locals that its body turns out to use.
 */
final class Scope {
    private final List<Variable> variables;
    /** The box that is `this`, if any. */
    final Variable self;
    final Set<Variable> parameters;
    final boolean isHost;

    private Scope(List<Variable> variables, Variable self, Set<Variable> parameters, boolean isHost) {
        this.variables = variables;
        this.self = self;
        this.parameters = parameters;
        this.isHost = isHost;
    }

    static Scope empty() {
        return new Scope(List.of(), null, null, true);
    }

    Scope with(Variable variable) {
        List<Variable> more = new ArrayList<>(variables);
        more.add(variable);
        return new Scope(more, self, parameters, isHost);
    }

    Scope without(Variable variable) {
        return new Scope(
                variables.stream().filter(other -> other != variable).toList(), self, parameters, isHost);
    }

    /** For code on that device, or with NO_DEVICE on any. */
    Scope on(int device) {
        List<Variable> near =
                variables.stream()
                        .filter(variable
                                -> variable.device() == Variable.NO_DEVICE || variable.device() == device)
                        .toList();
        return new Scope(near, self, parameters, false);
    }

    /** For the body of a method of that box, or with null of a static method. */
    Scope method(Variable box) {
        return new Scope(variables, box, new LinkedHashSet<>(), isHost);
    }

    List<Variable> boxes() {
        return variables.stream().filter(variable -> variable.form() == Forms.BOX).toList();
    }

    /** Fields are left out where there is no box. */
    List<Variable> usable() {
        boolean hasBox = !boxes().isEmpty();
        return variables.stream()
                .filter(variable
                        -> variable.form() != Forms.BOX && (hasBox || variable.home() != Variable.Home.FIELD))
                .toList();
    }

    String use(Variable variable) {
        if (variable == self) {
            return "this";
        }
        if (parameters != null && variable.home() == Variable.Home.LOCAL) {
            parameters.add(variable);
        }
        return variable.name();
    }
}
