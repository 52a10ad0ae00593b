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
 * <p>So a call may wait only if bytecode shows that it prints nothing, and that neither it nor the function
 * writes anything shared that the other uses. The function counts whole at first, with its remote methods.
 * If that fails, only its <i>host part</i> counts. The batch must then watch for one of those methods to run
 * on the host after all, and keep calls on different devices apart ({@link Waiting}).
 * Shared are the static fields, what devices already have in common with the host, and what the function's
 * calls may reach through static fields.
 *
 * <p>An array that a call does not keep, and that its device does not have yet, is only lent. It is copied
 * when the call is queued, and copied back when the queue runs, so the function must keep off it if the call
 * writes it.
 */
final class Hazards {
    /** What holds for the calls of one method. */
    static final class Ruling {
        private final Effects callee;
        private final Map<Ruling, String> conflicts = new ConcurrentHashMap<>();
        private Grounds grounds;
        private String obstacle;
        private boolean mayBeHandled;
        private boolean maySignal;
        private boolean restsOnHostPart;
        private boolean writesShared;
        private int arraysUsed;
        private int remoteMethodCount;

        private Ruling(Effects callee) {
            this.callee = callee;
        }

        Effects callee() {
            return callee;
        }

        /** Why they must run at once; null if they may wait. */
        String obstacle() {
            return obstacle;
        }

        /** Whether only the stack can tell that no handler waits for a call's exception. */
        boolean mayBeHandled() {
            return mayBeHandled;
        }

        /** Whether the whole function may signal to another thread. */
        boolean maySignal() {
            return maySignal;
        }

        boolean restsOnHostPart() {
            return restsOnHostPart;
        }

        boolean writesShared() {
            return writesShared;
        }

        /** That the host may have too, besides those that are lent to the call. */
        int arraysUsed() {
            return arraysUsed;
        }

        /** Through static fields, by these calls and those before. */
        SharedState reached() {
            return grounds.reached;
        }

        /** What keeps these calls from running beside earlier ones on another device; null if nothing. */
        String conflictWith(Ruling earlier) {
            String known = conflicts.get(earlier);
            if (known == null) {
                SharedState common = SharedState.common().with(grounds.reached);
                known = earlier.writesShared ? Conflicts.writtenForCall(earlier.callee, callee, common)
                                             : null;
                if (known == null && writesShared) {
                    known = Conflicts.writtenForCall(callee, earlier.callee, common);
                }
                known = known == null ? "" : known;
                conflicts.put(earlier, known);
            }
            return known.isEmpty() ? null : known;
        }
    }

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

    private record HostPart(Effects effects, int remoteMethodCount) {}

    private static final Map<Class<?>, Hazards> BY_FUNCTION = new ConcurrentHashMap<>();

    private final Class<?> function;
    private final String name;
    private final String descriptor;

    /** The keys of the application's methods that the function has called on devices so far. */
    private final Set<String> remoteMethods = ConcurrentHashMap.newKeySet();

    /** By site, or by the class of a task. */
    private final Map<Object, Ruling> rulings = new ConcurrentHashMap<>();

    /** For methods of the JDK whose first argument is a value, and so has no methods of the application. */
    private final Map<Object, Ruling> rulingsForValues = new ConcurrentHashMap<>();

    private volatile Effects whole;
    private volatile HostPart hostPart;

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

    /** Of the function without the methods that it has called on devices, and without tasks. */
    Effects hostPart() {
        HostPart known = hostPart;
        int count = remoteMethods.size();
        if (known == null || known.remoteMethodCount != count || !known.effects.isCurrent()) {
            StringBuilder keys = new StringBuilder();
            remoteMethods.forEach(key -> keys.append(key).append('.'));
            known = new HostPart(
                    Effects.of(new Question(function, name, descriptor, keys.toString(), false, 0)), count);
            hostPart = known;
        }
        return known.effects;
    }

    /** Whether the host part may lack the method. */
    boolean isRemote(Site method) {
        return remoteMethods.contains(method.key());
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
        return ruling.grounds == grounds && ruling.callee.isCurrent() && ruling.grounds.isCurrent()
                && (ruling.obstacle == null || ruling.remoteMethodCount == remoteMethods.size());
    }

    /** The function has read an array from a remote field, and may hold on to it while calls wait. */
    void noteFetchedArray(Place field) {
        if (!grounds.fetchedArrays.contains(field)) {
            widen(SharedState.NONE, SharedState.NONE, Set.of(field));
        }
    }

    /** Whether only the host part can show that nobody changes a shared array that the call is given. */
    boolean mayChangeArguments(Ruling ruling) {
        return (ruling.callee.argumentsRead() & Conflicts.arraysWrittenBy(whole())) != 0;
    }

    /** Why a queued call must run now, given what Native.queue says of its arrays; null if it need not. */
    String reasonToRun(Site site, Ruling ruling, boolean endsFunction, int arrays) {
        int written = arrays & ~Native.SHARES_ARGUMENT;
        if (written != 0 && (!endsFunction || (written & Conflicts.arraysUsedBy(hostPart())) != 0)) {
            return site + " may write an array that it is given, and the host may use that array meanwhile";
        }
        if (written != arrays
                && (ruling.callee.argumentsWritten() != 0
                        || mayChangeArguments(ruling)
                                && (ruling.callee.argumentsRead() & Conflicts.arraysWrittenBy(hostPart()))
                                        != 0)) {
            return site
                    + " is given an array that its device shares with the host, and one side may write it";
        }
        if (ruling.callee.has(Flag.WRITES_THROUGH_OVERRIDE) && site.takesArray()) {
            return site + " gives an array to a method that is overridden, and may write it";
        }
        return null;
    }

    private Ruling ruleAgain(Site site, Question question) {
        if (!site.isOfJdk() && !site.name().equals("<init>")) {
            remoteMethods.add(site.key());
        }
        int remoteMethodCount = remoteMethods.size();
        Grounds known = widen(SharedState.NONE, SharedState.NONE, Set.of());
        Effects callee = effectsOf(site, question, known);
        SharedState shared = sharedWith(callee, known);
        Ruling ruling = new Ruling(callee);
        ruling.remoteMethodCount = remoteMethodCount;
        ruling.writesShared = shared.writtenBy(callee) != null || callee.has(Flag.WRITES_RESIDENT);
        ruling.restsOnHostPart = !isIndependent(callee, known);
        String obstacle = ruling.restsOnHostPart ? obstacle(callee, hostPart(), known) : null;
        String subject = site == Batch.TASK ? "a task of Device.call" : site.toString();
        ruling.obstacle = obstacle == null ? null : subject + obstacle;
        ruling.grounds = obstacle == null ? widen(callee.reached(), callee.made(), Set.of()) : known;
        ruling.mayBeHandled = whole().mayHandle(Batch.calledName(site));
        ruling.maySignal = whole().has(Flag.SIGNALS);
        ruling.arraysUsed =
                callee.arraysRead() & (site == Batch.TASK || site.takesObject() ? -1 : shared.arrays())
                | callee.arraysWritten() & shared.arrays();
        return ruling;
    }

    /** The second analysis is for the few calls that the first, which a site keeps, does not clear. */
    private Effects effectsOf(Site site, Question question, Grounds known) {
        Effects anywhere = site.isOfJdk() ? Effects.of(question) : site.effects();
        Effects onDevice = isIndependent(anywhere, known)
                ? null
                : DeviceClasses.effects(question, known.reached.with(known.made));
        return onDevice == null ? anywhere : onDevice;
    }

    /** Whether the call may wait wherever the function's other methods run. */
    private boolean isIndependent(Effects callee, Grounds known) {
        return sharedWith(callee, known).writtenBy(callee) == null
                && obstacle(callee, whole(), known) == null;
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

    private String obstacle(Effects callee, Effects host, Grounds known) {
        if (whole().has(Flag.SEES_ALL) || callee.has(Flag.SEES_ALL)) {
            return " is called among code that uses threads, reflection or the JVM's settings, or is too large"
                    + " to analyse";
        }
        if (callee.has(Flag.USES_HOST_STATE)) {
            return " may print, or use a thread local";
        }
        SharedState shared = sharedWith(callee, known);
        // Effects leave out what one initialiser does with the fields of a class that awaits its own.
        String written = callee.has(Flag.INITIALIZES) && host.has(Flag.INITIALIZES)
                ? shared.writtenBy(callee)
                : Conflicts.writtenForHost(callee, host, whole(), shared);
        String changed = Conflicts.changedByHost(callee, host, whole(), shared);
        written = Conflicts.writesResidentFor(callee, host) ? Conflicts.RESIDENT : written;
        changed = Conflicts.writesResidentFor(host, callee) ? Conflicts.RESIDENT : changed;
        for (Place field : known.fetchedArrays) {
            written = callee.written().contains(field) ? field.toString() : written;
            changed = callee.read().contains(field) && host.written().contains(field) ? field.toString()
                                                                                      : changed;
        }
        if (written != null) {
            return " may write " + written + ", which the host may use meanwhile";
        }
        return changed == null ? null : " reads " + changed + ", which the host may change meanwhile";
    }
}
