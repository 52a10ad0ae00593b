package situ.internal.batch;

import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import situ.Situ;
import situ.internal.RawObjects;
import situ.internal.Site;

/**
 * A call as one run of a replayed function made it. The next run makes its own objects, so it may take the
 * result only if it makes the same call, and the result must not hold the last run's objects.
 */
record ReplayedCall(
        Site site, int device, Object receiver, Object[] arguments, long a, long b, long c, long d) {
    private static final int MAX_DEPTH = 6;
    private static final Object[] NONE = {};

    static ReplayedCall of(Site site, int device, Object receiver, Object[] arguments) {
        return new ReplayedCall(site, device, receiver, arguments == null ? NONE : arguments, 0, 0, 0, 0);
    }

    static ReplayedCall of(Site site, int device, Object receiver, long a, long b, long c, long d) {
        return new ReplayedCall(site, device, receiver, NONE, a, b, c, d);
    }

    boolean repeats(ReplayedCall earlier) {
        boolean isSame = site == earlier.site && device == earlier.device
                && areAlike(receiver, earlier.receiver, 0) && a == earlier.a && b == earlier.b
                && c == earlier.c && d == earlier.d;
        for (int i = 0; isSame && i < arguments.length; i++) {
            isSame = areAlike(arguments[i], earlier.arguments[i], 0);
        }
        return isSame;
    }

    /** The result of the earlier call as this one would have given it. */
    Object adapt(ReplayedCall earlier, Object result) {
        boolean hasNewObjects = false;
        for (int i = 0; i < arguments.length; i++) {
            if (result == earlier.arguments[i]) {
                return arguments[i];
            }
            hasNewObjects |= arguments[i] != earlier.arguments[i] && !isPlain(arguments[i]);
        }
        if (hasNewObjects && mayHoldObjects(result)) {
            throw new Batch.Abort();
        }
        return result;
    }

    private static boolean areAlike(Object first, Object second, int depth) {
        if (first == second || first == null || second == null || first.getClass() != second.getClass()) {
            return first == second;
        }
        if (isPlain(first)) {
            return first.equals(second);
        }
        if (depth == MAX_DEPTH || Situ.deviceOf(first).isPresent() || Situ.deviceOf(second).isPresent()) {
            return false;
        }
        if (!hasParts(first)) {
            return Objects.deepEquals(first, second);
        }
        Object[] own = RawObjects.partsOf(first);
        Object[] other = RawObjects.partsOf(second);
        boolean isSame = own.length == other.length;
        for (int i = 0; isSame && i < own.length; i++) {
            isSame = areAlike(own[i], other[i], depth + 1);
        }
        return isSame;
    }

    private static boolean hasParts(Object value) {
        return value instanceof Object[] || value instanceof Record || value instanceof Optional
                || value.getClass().isHidden();
    }

    private static boolean isPlain(Object value) {
        return value instanceof String || value instanceof Number || value instanceof Character
                || value instanceof Boolean;
    }

    private static boolean mayHoldObjects(Object result) {
        return result != null && hasParts(result)
                && Arrays.stream(RawObjects.partsOf(result)).anyMatch(part -> part != null && !isPlain(part));
    }
}
