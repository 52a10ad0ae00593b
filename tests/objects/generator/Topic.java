import java.util.EnumSet;
import java.util.Set;

/** What a program may do. Each program has only some, so that one fault does not hide the others. */
enum Topic {
    /** Arrays that both sides reach. */
    ARRAYS,
    /** Records and lambdas, and their identity. */
    VALUES,
    /** Static fields, and enum constants with fields. */
    STATICS,
    /** Linked objects in static fields, with a sentinel. */
    NODES,
    /** Device code stores collections and nodes that it made in static fields. */
    PUBLISHING,
    BATCHES,
    MAPS,
    CATCHING,
    /** Printing in the middle of a step, on either side. */
    PRINTING;

    /** Every tenth program shares nothing. */
    static Set<Topic> of(int number, Choices choices) {
        Set<Topic> topics = EnumSet.allOf(Topic.class);
        topics.removeIf(topic -> choices.percent(topic == ARRAYS || topic == STATICS ? 20 : 45));
        if (number % 10 == 0) {
            topics.removeAll(EnumSet.of(ARRAYS, VALUES, STATICS));
        }
        if (!topics.contains(STATICS)) {
            topics.removeAll(EnumSet.of(NODES, PUBLISHING));
        }
        return topics;
    }
}
