package situ.internal.batch;

import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import situ.Device;
import situ.internal.DeviceResults;
import situ.internal.GeneratedNames;
import situ.internal.Jvm;
import situ.internal.Session;
import situ.internal.Site;
import situ.internal.TailCalls;
import situ.internal.TailCalls.Fate;
import situ.internal.TailCalls.Verdict;

/**
 * Situ.map: a plain loop over the inputs, as the thread's {@link Batch}. It lets remote calls wait in the
 * queue although they have results. Take this function:
 *
 * <pre>key -&gt; trees[key % n].find(key)</pre>
 *
 * <p>Its bytecode shows that it returns the result of {@code find} unchanged. So the call is queued with the
 * input's index as its slot, and the host's code unwinds with a zero or a null. That value is not stored; the
 * library writes the true result into the slot when the queue runs. If the bytecode shows this for only some
 * of the places that make the call, the stack tells which place it is. Casts on the way out saw only the
 * null, and are made again at the end.
 *
 * <p>At the first call whose result the function does use, a function without effects is aborted, and
 * {@link Replay} takes that input and the rest. A function with effects makes such calls at once, with a
 * warning.
 */
public final class Mapping extends Batch implements MapLoop.Outcome, Runnable {
    /** What the bytecode of one function shows. */
    private static final class Plan {
        private final TailCalls tails;
        private final String effect;
        private final int generation;
        private final Map<Site, Fate> fates = new ConcurrentHashMap<>();

        Plan(MapLoop loop, Hazards hazards) {
            tails = TailCalls.of(loop.function().getClass(), loop.method(), loop.descriptor());
            effect = hazards.whole().firstEffect();
            generation = Jvm.generation();
        }
    }

    private static final String DEVICE_CALL = "call(Lsitu/Task;)Ljava/lang/Object;";
    private static final String DEVICE_CREATE =
            "create(Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;";

    private static final Map<Class<?>, Plan> PLANS = new ConcurrentHashMap<>();
    private static final Set<Class<?>> WARNED = ConcurrentHashMap.newKeySet();

    private final MapLoop loop;
    private Plan plan;
    private int index;
    private boolean deferred;
    private boolean leftToReplay;
    /** By input; null where there are none. */
    private Class<?>[][] casts;

    private Mapping(MapLoop loop) {
        super(Hazards.of(loop.function(), loop.method(), loop.descriptor()));
        this.loop = loop;
    }

    public static void run(MapLoop loop) {
        Mapping mapping = new Mapping(loop);
        if (loop.results() instanceof Object[] references) {
            mapping.within(null, references, mapping);
            mapping.checkCasts(references);
        } else {
            mapping.within(loop.results(), null, mapping);
        }
        if (mapping.leftToReplay) {
            Replay.run(loop, mapping.hazards, mapping.index);
        }
    }

    /** Says once for each function why its calls are not batched. */
    static void warn(MapLoop loop, String reason) {
        if (loop.size() > 1 && WARNED.add(loop.function().getClass())) {
            Session.warn("Situ.map at " + DeviceResults.callerOfSitu()
                    + " makes remote calls one at a time: " + reason);
        }
    }

    @Override
    public void run() {
        for (; index < loop.size(); index++) {
            deferred = false;
            try {
                loop.step(index, this);
            } catch (Abort abort) {
                return;
            }
            throwFailure();
            if (leftToReplay) {
                return; // A finally has swallowed the abort.
            }
        }
    }

    @Override
    public boolean isFinal() {
        return !deferred;
    }

    @Override
    int slotFor(Site site, Object receiver, Object[] arguments) {
        Fate fate = fateOf(site);
        if (fate.verdict() == Verdict.RETURNED
                || fate.verdict() == Verdict.EITHER && Handlers.WALKER.walk(this::isPassedOn)) {
            if (!onlyReads() && !mayWait(site, receiver, arguments)) {
                return AT_ONCE;
            }
            if (fate.casts().length > 0) {
                casts = casts == null ? new Class<?>[loop.size()][] : casts;
                casts[index] = fate.casts();
            }
            deferred = true;
            return index;
        }
        if (onlyReads()) {
            if (Replay.isInInitializer(hazards, site)) {
                return AT_ONCE;
            }
            leftToReplay = true;
            throw Replay.ABORT;
        }
        if (site.returnsVoid()) {
            return super.slotFor(site, receiver, arguments);
        }
        warn(loop, plan.tails.whyNotReturned(keyOf(site), site.toString()) + ", and " + plan.effect);
        return AT_ONCE;
    }

    @Override
    void explain(String reason) {
        warn(loop, reason);
    }

    @Override
    boolean onlyReads() {
        return plan.effect == null;
    }

    @Override
    public void beforeRead(Site field) {
        warn(loop, "it reads the field " + field + " of a proxy; a method that returns it can be batched");
        super.beforeRead(field);
    }

    private Fate fateOf(Site site) {
        if (plan == null || plan.generation != Jvm.generation()) {
            plan = currentPlan();
        }
        Fate fate = plan.fates.get(site);
        if (fate == null) {
            fate = plan.tails.fate(keyOf(site), !Jvm.isApplication(site.owner()));
            plan.fates.put(site, fate);
        }
        return fate;
    }

    private Plan currentPlan() {
        Plan known = PLANS.get(loop.function().getClass());
        if (known == null || known.generation != Jvm.generation()) {
            known = new Plan(loop, hazards);
            PLANS.put(loop.function().getClass(), known);
        }
        return known;
    }

    private static String keyOf(Site site) {
        if (site == TASK) {
            return DEVICE_CALL;
        }
        return site.name().equals("<init>") ? DEVICE_CREATE : site.name() + site.descriptor();
    }

    /** Whether each method on the stack, up to the loop, returns the result of the one before it. */
    private boolean isPassedOn(Stream<StackFrame> stack) {
        Iterator<StackFrame> frames = stack.iterator();
        StackFrame frame = frames.next();
        while (isInsideCall(frame)) {
            frame = frames.next();
        }
        for (StackFrame caller = frames.next(); !MapLoop.class.isAssignableFrom(caller.getDeclaringClass());
                caller = frames.next()) {
            String callee = frame.getMethodName() + frame.getDescriptor();
            if (!plan.tails.passesOn(caller.getDeclaringClass(), caller.getMethodName(), callee)) {
                return false;
            }
            frame = caller;
        }
        return true;
    }

    /** Whether the frame is Situ's own, and lies above the method that the program called. */
    private static boolean isInsideCall(StackFrame frame) {
        if (frame.getClassName().startsWith(GeneratedNames.INTERNAL_PACKAGES)) {
            String key = Device.class.isAssignableFrom(frame.getDeclaringClass())
                    ? frame.getMethodName() + frame.getDescriptor()
                    : "";
            return !key.equals(DEVICE_CALL) && !key.equals(DEVICE_CREATE);
        }
        return frame.getMethodName().startsWith(GeneratedNames.MEMBER_PREFIX);
    }

    /** The casts between a queued call and the return saw only a null. */
    private void checkCasts(Object[] results) {
        for (int i = 0; casts != null && i < casts.length; i++) {
            if (casts[i] != null && results[i] != null) {
                checkCasts(results[i], casts[i]);
            }
        }
    }

    private static void checkCasts(Object result, Class<?>[] types) {
        for (Class<?> type : types) {
            if (!type.isInstance(result)) {
                throw new ClassCastException(DeviceResults.castMessage(result.getClass(), type));
            }
        }
    }
}
