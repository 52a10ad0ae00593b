package situ.internal.batch;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import situ.internal.DeviceClasses;
import situ.internal.Effects;
import situ.internal.Effects.Flag;
import situ.internal.Effects.Question;
import situ.internal.Native;
import situ.internal.Place;
import situ.internal.SharedClasses;
import situ.internal.SharedState;
import situ.internal.Site;

/**
 * Tells which calls of one function, that of a map or a batch, may wait in the queue unnoticed. A queued call
 * sees shared state as it is when the queue runs, its writes arrive after that, and other devices run at the
 * same time. Meanwhile the host goes on, and its own accesses have no guards:
 *
 * <pre>Situ.batch(() -&gt; { remote.weigh(); WEIGHTS[0]++; });</pre>
 *
 * <p>So a call may wait only if bytecode shows that it writes nothing shared and prints nothing, and that the
 * function changes nothing shared that the call reads. Then queued calls cannot notice each other either.
 * Shared are the static fields, what devices already have in common with the host, and what the function's
 * calls may reach through static fields.
 *
 * <p>An array that a call does not keep, and that its device does not have yet, is only lent. It is copied
 * when the call is queued, and copied back when the queue runs, so the function must keep off it if the call
 * writes it.
 */
final class Hazards {
    /**
     * What holds for the calls of one method.
     *
     * @param obstacle why they must run at once; null if they may wait
     * @param mayBeHandled whether only the stack can tell that no handler waits for a call's exception
     * @param arraysRead that the host may have too, besides those that are lent to the call
     */
    record Ruling(Effects callee, Grounds grounds, String obstacle, boolean mayBeHandled, int arraysRead) {}

    /**
     * What a ruling rests on. It holds while these are the function's current grounds.
     *
     * @param reached through static fields, by any call so far, which may have left it to a later call
     * @param made by any call so far
     * @param fetchedArrays the remote fields whose arrays the function has read
     */
    private record Grounds(int sharedVersion, int deviceClasses, SharedState reached, SharedState made,
            Set<Place> fetchedArrays) {
        boolean isCurrent() {
            return sharedVersion == SharedClasses.version() && deviceClasses == DeviceClasses.count();
        }
    }

    private static final Map<Class<?>, Hazards> BY_FUNCTION = new ConcurrentHashMap<>();

    private final Class<?> function;
    private final String name;
    private final String descriptor;
    private final Map<String, Effects> byOmittedMethod = new ConcurrentHashMap<>();

    /** By site, or by the class of a task. */
    private final Map<Object, Ruling> rulings = new ConcurrentHashMap<>();

    /** For methods of the JDK whose first argument is a value, and so has no methods of the application. */
    private final Map<Object, Ruling> rulingsForValues = new ConcurrentHashMap<>();

    private volatile Effects whole;

    private volatile Grounds grounds = new Grounds(0, 0, SharedState.NONE, SharedState.NONE, Set.of());

    private Hazards(Class<?> function, String name, String descriptor) {
        this.function = function;
        this.name = name;
        this.descriptor = descriptor;
    }

    /** For the method of this name of the function. */
    static Hazards of(Object function, String name, String descriptor) {
        Hazards known = BY_FUNCTION.get(function.getClass());
        if (known == null || !known.descriptor.equals(descriptor)) {
            known = new Hazards(function.getClass(), name, descriptor);
            BY_FUNCTION.put(function.getClass(), known);
        }
        return known;
    }

    /** Of the function and all that it calls, since any method may run on the host too. */
    Effects whole() {
        Effects known = whole;
        if (known == null || !known.isCurrent()) {
            known = Effects.of(new Question(function, name, descriptor));
            whole = known;
        }
        return known;
    }

    /** The arguments are null if they are all primitive. */
    Ruling rule(Site site, Object receiver, Object[] arguments) {
        Object first = site.isOfJdk() && arguments != null && arguments.length > 0 ? arguments[0] : null;
        boolean hasValueKey = first instanceof String || first instanceof Integer || first instanceof Long
                || first instanceof Character || first instanceof Double;
        Map<Object, Ruling> table = hasValueKey ? rulingsForValues : rulings;
        Object key = site == Batch.TASK ? receiver.getClass() : site;
        Ruling known = table.get(key);
        if (known == null || !isCurrent(known)) {
            Class<?> owner = site == Batch.TASK ? receiver.getClass() : site.owner();
            known = ruleAgain(
                    site, new Question(owner, site.name(), site.descriptor(), null, hasValueKey, 0));
            table.put(key, known);
        }
        return known;
    }

    boolean isCurrent(Ruling ruling) {
        return ruling.grounds == grounds && ruling.callee.isCurrent() && ruling.grounds.isCurrent();
    }

    /** The function has read an array from a remote field, and may hold on to it while calls wait. */
    void noteFetchedArray(Place field) {
        if (!grounds.fetchedArrays.contains(field)) {
            widen(SharedState.NONE, SharedState.NONE, Set.of(field));
        }
    }

    /** Why a queued call must run now, given what Native.queue says of its arrays; null if it need not. */
    String reasonToRun(Site site, Ruling ruling, boolean endsFunction, int arrays) {
        int written = arrays & ~Native.SHARES_ARGUMENT;
        if (written != 0 && (!endsFunction || (written & arraysUsedAround(site)) != 0)) {
            return site + " may write an array that it is given, and the host may use that array meanwhile";
        }
        if (written != arrays
                && (ruling.callee.argumentsWritten() != 0
                        || (ruling.callee.argumentsRead() & arraysWrittenBy(whole())) != 0)) {
            return site
                    + " is given an array that its device shares with the host, and one side may write it";
        }
        if (ruling.callee.has(Flag.WRITES_THROUGH_OVERRIDE) && site.takesArray()) {
            return site + " gives an array to a method that is overridden, and may write it";
        }
        return null;
    }

    /** The second analysis is for the few calls that the first, which a site keeps, rules out. */
    private Ruling ruleAgain(Site site, Question question) {
        Effects anywhere = site.isOfJdk() ? Effects.of(question) : site.effects();
        Grounds known = widen(SharedState.NONE, SharedState.NONE, Set.of());
        Effects callee = anywhere;
        if (obstacle(anywhere, known) != null) {
            Effects onDevice = DeviceClasses.effects(question, known.reached.with(known.made));
            callee = onDevice == null ? anywhere : onDevice;
        }
        String obstacle = obstacle(callee, known);
        Grounds wider = obstacle == null ? widen(callee.reached(), callee.made(), Set.of()) : known;
        String subject = site == Batch.TASK ? "a task of Device.call" : site.toString();
        return new Ruling(callee, wider, obstacle == null ? null : subject + obstacle,
                whole().mayHandle(Batch.calledName(site)),
                callee.arraysRead()
                        & (site == Batch.TASK || site.takesObject() ? -1
                                                                    : sharedWith(callee, known).arrays()));
    }

    private synchronized Grounds widen(SharedState reached, SharedState made, Set<Place> fetched) {
        Grounds old = grounds;
        Set<Place> allFetched = new HashSet<>(old.fetchedArrays);
        boolean isWider = allFetched.addAll(fetched);
        Grounds wider = new Grounds(SharedClasses.version(), DeviceClasses.count(), old.reached.with(reached),
                old.made.with(made), allFetched);
        if (isWider || !old.isCurrent() || wider.reached != old.reached || wider.made != old.made) {
            grounds = wider;
        }
        return grounds;
    }

    private static SharedState sharedWith(Effects callee, Grounds known) {
        return SharedState.current().with(known.reached).with(callee.reached());
    }

    private String obstacle(Effects callee, Grounds known) {
        Effects host = whole();
        SharedState shared = sharedWith(callee, known);
        if (host.has(Flag.SEES_ALL) || callee.has(Flag.SEES_ALL)) {
            return " is called among code that uses threads, reflection or the JVM's settings, or is too large"
                    + " to analyse";
        }
        if (callee.has(Flag.USES_HOST_STATE)) {
            return " may print, or use a thread local";
        }
        String written = shared.writtenBy(callee);
        for (Place field : known.fetchedArrays) {
            written = callee.written().contains(field) ? field.toString() : written;
        }
        if (written != null) {
            return " may write " + written + ", which may be shared with the host";
        }
        String changed = changedByHost(callee, host, shared);
        return changed == null ? null : " reads " + changed + ", which the host may change meanwhile";
    }

    private String changedByHost(Effects callee, Effects host, SharedState shared) {
        Set<Place> changed = sharedWrites(host, shared);
        for (Place place : callee.read()) {
            if (place.isField() ? changed.contains(place) : shared.contains(place) && hasInsides(changed)) {
                return place.toString();
            }
        }
        int arrays = arraysWrittenBy(host) & shared.arrays();
        return (callee.arraysRead() & arrays) != 0 ? "an array" : null;
    }

    /** The agent announces each write to a static field, which is enough unless the field leads further. */
    private Set<Place> sharedWrites(Effects host, SharedState shared) {
        Set<Place> changed = new HashSet<>();
        boolean sharesNewObjects = shared.getsObjectsFrom(host);
        for (Place place : host.written()) {
            if ((shared.contains(place) || grounds.fetchedArrays.contains(place))
                    && !(place.isStatic() && place.holdsValue())) {
                changed.add(place);
                sharesNewObjects |= place.mayHoldObject();
            }
        }
        for (Place place : host.writtenNew()) {
            if (sharesNewObjects && shared.contains(place)) {
                changed.add(place);
            }
        }
        return changed;
    }

    private static int arraysWrittenBy(Effects host) {
        return host.arraysWritten() | host.givenArraysWritten();
    }

    private static boolean hasInsides(Set<Place> places) {
        return places.stream().anyMatch(place -> !place.isField());
    }

    /** Where a method that takes an array runs on the host, its guard completes the queue. */
    private int arraysUsedAround(Site site) {
        String omitted = site.takesArray() ? site.name() + site.descriptor() : "";
        Effects known = byOmittedMethod.get(omitted);
        if (known == null || !known.isCurrent()) {
            known = Effects.of(new Question(function, name, descriptor, omitted, false, 0));
            byOmittedMethod.put(omitted, known);
        }
        return known.arraysRead() | known.arraysWritten();
    }
}
