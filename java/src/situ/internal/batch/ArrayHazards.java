package situ.internal.batch;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import situ.internal.Effects;
import situ.internal.Site;

/**
 * Tells when a queued call must run now because of an array of the host. A call takes a copy of an array that
 * it is given, and its changes are copied back when the queue runs. It reads an array in a static field only
 * then. Meanwhile the host goes on, and its accesses to arrays have no guards:
 *
 * <pre>Situ.batch(() -&gt; { remote.fill(buffer); sum += buffer[0]; });</pre>
 *
 * <p>So a call may wait only if bytecode shows that the function of the map or batch keeps off the arrays
 * that the call writes, and does not change those that it reads. Arrays are told apart only by their kinds of
 * element.
 */
final class ArrayHazards {
    private static final Map<Class<?>, ArrayHazards> BY_FUNCTION = new ConcurrentHashMap<>();

    private final Class<?> function;
    private final String name;
    private final String descriptor;
    private final Map<String, Effects> byOmittedMethod = new ConcurrentHashMap<>();

    private ArrayHazards(Class<?> function, String name, String descriptor) {
        this.function = function;
        this.name = name;
        this.descriptor = descriptor;
    }

    /** For the method of this name of the function. */
    static ArrayHazards of(Object function, String name, String descriptor) {
        ArrayHazards known = BY_FUNCTION.get(function.getClass());
        if (known == null || !known.descriptor.equals(descriptor)) {
            known = new ArrayHazards(function.getClass(), name, descriptor);
            BY_FUNCTION.put(function.getClass(), known);
        }
        return known;
    }

    /** Why the call must run now, given the kinds of arguments that it may write; null if it may wait. */
    String reasonToRun(Site site, boolean endsFunction, int written) {
        if (written != 0 && (!endsFunction || (written & arraysUsedAround(site)) != 0)) {
            return site + " may write an array that it is given, and the host may use that array meanwhile";
        }
        Effects effects = site.effects();
        if (effects.mayWriteThroughOverride() && site.takesArray()) {
            return site + " gives an array to a method that is overridden, and may write it";
        }
        int read = effects.staticArraysRead();
        if (read != 0 && (read & hostPart("").arraysWritten()) != 0) {
            return site
                    + " reads an array in a static field that is not final, and the host may change it meanwhile";
        }
        return null;
    }

    /** Where a method that takes an array runs on the host, its guard completes the queue. */
    private int arraysUsedAround(Site site) {
        return hostPart(site.takesArray() ? site.name() + site.descriptor() : "").arraysUsed();
    }

    private Effects hostPart(String omitted) {
        Effects known = byOmittedMethod.get(omitted);
        if (known == null || !known.isCurrent()) {
            known = Effects.around(omitted, function, name, descriptor);
            byOmittedMethod.put(omitted, known);
        }
        return known;
    }
}
