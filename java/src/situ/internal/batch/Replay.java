package situ.internal.batch;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import situ.internal.Effects;
import situ.internal.Handling;
import situ.internal.Site;

/**
 * Situ.map for a function that has no effects, here or on a device, and so may run any number of times. In
 * each round every unfinished input runs up to its first call without a result, queues it and is aborted. The
 * next round starts again and replays the results so far. For {@code x -> b.g(a.f(x)) + 1}, on all inputs:
 *
 * <pre>
 * round 1: queue f, abort
 * round 2: replay f, queue g, abort
 * round 3: replay f, replay g, finish</pre>
 *
 * <p>So an input's nth call has its result in the nth round, and the queue runs once for each round. If a
 * call throws, an input takes another path than before, or the rounds are too many, a plain loop takes the
 * unfinished inputs. That also throws the exception of the first input to fail, as the program expects.
 */
final class Replay extends Batch implements MapLoop.Outcome {
    /** The calls that one round queued, and their results, by input. */
    private record Round(ReplayedCall[] calls, long[] bits, Object[] references) {}

    /** The analysis has shown that the function cannot catch this. */
    static final Abort ABORT = new Abort();

    private static final int MOST_INPUTS = 1 << 16;

    /** The work grows with the square of the rounds. */
    private static final int MOST_ROUNDS = 32;

    private final MapLoop loop;
    private final int first;
    private final int count;
    private final BitSet unfinished = new BitSet();
    private final List<Round> rounds = new ArrayList<>();
    private int slot;
    private int callsReplayed;

    private Replay(MapLoop loop, Hazards hazards, int first) {
        super(hazards);
        this.loop = loop;
        this.first = first;
        this.count = Math.min(MOST_INPUTS, loop.size() - first);
        unfinished.set(0, count);
    }

    static void run(MapLoop loop, Hazards hazards, int from) {
        for (long first = from; first < loop.size(); first += MOST_INPUTS) {
            new Replay(loop, hazards, (int) first).finish();
        }
    }

    /** A static initialiser cannot be aborted, and is not there when the function runs again. */
    static boolean isInInitializer(Hazards hazards, Site site) {
        Effects function = hazards.whole();
        return function.has(Effects.Flag.INITIALIZES) && function.mayHandle(calledName(site))
                && Handlers.onStack() == Handling.ERRORS;
    }

    @Override
    public boolean isFinal() {
        return true;
    }

    @Override
    int slotFor(Site site, Object receiver, Object[] arguments) {
        return slot;
    }

    @Override
    void explain(String reason) {
        Mapping.warn(loop, reason);
    }

    @Override
    boolean onlyReads() {
        return true;
    }

    @Override
    public void beforeRead(Site field) {
        Mapping.warn(
                loop, "it reads the field " + field + " of a proxy; a method that returns it can be batched");
    }

    @Override
    public Object call(Site site, int device, Object receiver, Object[] arguments) {
        if (isInInitializer(hazards, site)) {
            return NONE.call(site, device, receiver, arguments);
        }
        ReplayedCall call = ReplayedCall.of(site, device, receiver, arguments);
        Round round = replay(call);
        if (round == null) {
            super.call(site, device, receiver, arguments);
            throw ABORT;
        }
        Object boxed = box(site, round.bits[slot]);
        return boxed != null ? boxed : site.checked(call.adapt(round.calls[slot], round.references[slot]));
    }

    @Override
    public long callPrimitive(
            Site site, int device, Object proxy, long handle, long a, long b, long c, long d) {
        if (isInInitializer(hazards, site)) {
            return NONE.callPrimitive(site, device, proxy, handle, a, b, c, d);
        }
        Round round = replay(ReplayedCall.of(site, device, proxy, a, b, c, d));
        if (round == null) {
            super.callPrimitive(site, device, proxy, handle, a, b, c, d);
            throw ABORT;
        }
        return round.bits[slot];
    }

    /** The function may still go on, in a finally. */
    private boolean isAborted() {
        return callsReplayed == rounds.size();
    }

    /** The round that has the result of this call; null if the call is new. */
    private Round replay(ReplayedCall call) {
        if (isAborted()) {
            throw ABORT;
        }
        Round round = rounds.get(callsReplayed++);
        if (isAborted()) {
            round.calls[slot] = call;
            return null;
        }
        if (!call.repeats(round.calls[slot])) {
            throw new Abort();
        }
        return round;
    }

    private void finish() {
        String obstacle = runRounds();
        for (int i = unfinished.nextSetBit(0); i >= 0; i = unfinished.nextSetBit(i + 1)) {
            loop.step(first + i, this);
        }
        if (obstacle != null) {
            Mapping.warn(loop, obstacle);
        }
    }

    /** Gives why some inputs are left for a plain loop, which also throws the right exception; or null. */
    private String runRounds() {
        Batch.complete();
        while (!unfinished.isEmpty()) {
            if (rounds.size() == MOST_ROUNDS) {
                return "one input makes more than " + (MOST_ROUNDS - 1) + " calls";
            }
            Round round = new Round(new ReplayedCall[count], new long[count], new Object[count]);
            rounds.add(round);
            try {
                within(round.bits, round.references, this::runRound);
            } catch (Throwable failure) {
                return failure instanceof Abort
                        ? "its calls, or the objects that it gives them, differ each time that it runs"
                        : "a call threw " + failure;
            }
        }
        return null;
    }

    private void runRound() {
        for (slot = unfinished.nextSetBit(0); slot >= 0; slot = unfinished.nextSetBit(slot + 1)) {
            callsReplayed = 0;
            try {
                loop.step(first + slot, this);
                throwFailure();
                unfinished.set(slot, isAborted());
            } catch (Abort abort) {
                if (abort != ABORT) {
                    throw abort;
                }
            }
        }
    }
}
