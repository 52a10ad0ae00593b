import java.util.LinkedHashSet;
import java.util.Set;

/** A program while it is being written: its choices, its names, and the members of its two classes. */
final class Draft {
    final Choices choices;
    final Set<Topic> topics;
    final Set<String> staticMembers = new LinkedHashSet<>();
    final Set<String> boxMembers = new LinkedHashSet<>();
    private int names;

    Draft(int number) {
        choices = new Choices(number);
        topics = Topic.of(number, choices);
    }

    boolean has(Topic topic) {
        return topics.contains(topic);
    }

    boolean sometimes(Topic topic, int percent) {
        return has(topic) && choices.percent(percent);
    }

    String name(String stem) {
        return stem + names++;
    }

    /** Adds a method to the class that has the variable. */
    void addBeside(Variable variable, String method) {
        if (variable.home() == Variable.Home.STATIC) {
            staticMembers.add("static " + method);
        } else {
            boxMembers.add(method);
        }
    }
}
