package situ.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The methods whose result a function only ever returns unchanged, as src/bytecode/analysis/tail_calls.c
 * finds them. A method is known by its key, which is its name and descriptor.
 */
public final class TailCalls {
    /** With EITHER, only the stack at the time of the call can tell. */
    public enum Verdict { RETURNED, USED, EITHER }

    /** What becomes of a call's result, and the casts that it passes if it is returned. */
    public record Fate(Verdict verdict, Class<?>[] casts) {}

    /** A call_outcome of the library. */
    private record Outcome(String use, Class<?>[] casts, boolean hasOtherCasts) {}

    private static final Outcome UNSEEN = new Outcome(null, null, false);

    private record Edge(Class<?> owner, String method, String callee) {}

    private final Map<String, Outcome> outcomes = new HashMap<>();
    private final Map<Edge, Boolean> edges = new ConcurrentHashMap<>();
    private boolean hasUnseenCalls;
    private boolean indexesLists;

    TailCalls() {}

    /** Analyses the method of exactly this class. */
    public static TailCalls of(Class<?> function, String name, String descriptor) {
        return Program.tailCalls(function, name, descriptor);
    }

    /** What the bytecode shows of the result of each call with this key. */
    public Fate fate(String key, boolean isJdkMethod) {
        Outcome outcome = outcomes.getOrDefault(key, UNSEEN);
        if (outcome.casts == null || outcome.hasOtherCasts) {
            return new Fate(Verdict.USED, new Class<?>[0]);
        }
        boolean isCertain = !hasUnseenCalls && !(indexesLists && isJdkMethod) && outcome.use == null;
        return new Fate(isCertain ? Verdict.RETURNED : Verdict.EITHER, outcome.casts);
    }

    /** Whether the methods of this name return unchanged the result of each call with the callee's key. */
    public boolean passesOn(Class<?> owner, String method, String callee) {
        Edge edge = new Edge(owner, method, callee);
        Boolean known = edges.get(edge);
        if (known == null) {
            known = Program.passesOn(owner, method, callee);
            edges.put(edge, known);
        }
        return known;
    }

    public String whyNotReturned(String key, String method) {
        Outcome outcome = outcomes.getOrDefault(key, UNSEEN);
        if (outcome.hasOtherCasts) {
            return "it casts the result of " + method + " to different classes";
        }
        return outcome.use != null ? outcome.use + " waits for the outcome of " + method
                                   : method + " is called through code of the JDK";
    }

    /** The library calls this for each key, and then {@link #finish}. */
    private void addOutcome(String key, String use, Class<?>[] casts, boolean hasOtherCasts) {
        outcomes.put(key, new Outcome(use, casts, hasOtherCasts));
    }

    private void finish(boolean unseenCalls, boolean lists) {
        hasUnseenCalls = unseenCalls;
        indexesLists = lists;
    }
}
