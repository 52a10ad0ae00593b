package situ.internal.batch;

import java.util.HashSet;
import java.util.Set;
import situ.internal.Effects;
import situ.internal.Effects.Flag;
import situ.internal.Place;
import situ.internal.SharedState;

/** Whether the order of two pieces of code matters. Each answer names a shared thing, or is null. */
final class Conflicts {
    static final String RESIDENT = "a resident array";

    private Conflicts() {}

    /** What the call writes and the host's code uses. {@code all} is the code that may share new objects. */
    static String writtenForHost(Effects callee, Effects host, Effects all, SharedState shared) {
        Set<Place> used = new HashSet<>(host.read());
        used.addAll(host.written());
        if (sharesNewObjects(all, shared)) {
            used.addAll(host.readNew());
            used.addAll(host.writtenNew());
        }
        int arrays = host.arraysRead() | host.givenArraysRead() | arraysWrittenBy(host);
        return meeting(callee.written(), used, callee.arraysWritten() & arrays, shared);
    }

    /**
     * What the call reads and the host's code changes. The agent announces each write to a static field,
     * which is enough unless the field leads further.
     */
    static String changedByHost(Effects callee, Effects host, Effects all, SharedState shared) {
        Set<Place> changed = new HashSet<>(host.written());
        changed.removeIf(place -> place.isStatic() && place.holdsValue());
        if (sharesNewObjects(all, shared)) {
            changed.addAll(host.writtenNew());
        }
        return meeting(callee.read(), changed, callee.arraysRead() & arraysWrittenBy(host), shared);
    }

    /** What one call writes and another uses. */
    static String writtenForCall(Effects writer, Effects other, SharedState common) {
        Set<Place> used = new HashSet<>(other.read());
        used.addAll(other.written());
        int arrays = (writer.arraysWritten() | writer.argumentsWritten()) & arraysUsedBy(other);
        return writesResidentFor(writer, other) ? RESIDENT : meeting(writer.written(), used, arrays, common);
    }

    /** Any two resident arrays may be views of each other. */
    static boolean writesResidentFor(Effects writer, Effects other) {
        return writer.has(Flag.WRITES_RESIDENT)
                && (other.has(Flag.READS_RESIDENT) || other.has(Flag.WRITES_RESIDENT));
    }

    static int arraysWrittenBy(Effects host) {
        return host.arraysWritten() | host.givenArraysWritten();
    }

    static int arraysUsedBy(Effects callee) {
        return callee.arraysRead() | callee.arraysWritten() | callee.argumentsRead()
                | callee.argumentsWritten();
    }

    /** One of the JDK's objects may hold or view any other, so their insides all count as one place. */
    private static String meeting(Set<Place> first, Set<Place> second, int arrays, SharedState shared) {
        boolean hasInsides = second.stream().anyMatch(place -> !place.isField() && shared.contains(place));
        for (Place place : first) {
            if ((place.isField() ? second.contains(place) : hasInsides) && shared.contains(place)) {
                return place.toString();
            }
        }
        return (arrays & shared.arrays()) != 0 ? "an array" : null;
    }

    private static boolean sharesNewObjects(Effects code, SharedState shared) {
        return shared.getsObjectsFrom(code)
                || code.written().stream().anyMatch(place -> place.mayHoldObject() && shared.contains(place));
    }
}
