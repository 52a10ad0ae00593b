import java.util.Arrays;
import java.util.function.IntPredicate;
import situ.Situ;
import situ.Stats;

/** The host's time and the bytes for one turn of an action, and whether each turn saw what it should. */
record Cost(double nanos, double bytes, boolean isRight) {
    private static final long ROUND_NANOS = 20_000_000;
    private static final int ROUNDS = 7;

    /** No two turns have the same number, so a write of it always changes something. */
    private static int turn;

    /** The median of some rounds, after some that compile the code on both sides. */
    static Cost of(IntPredicate action, int warmingRounds) {
        boolean isRight = action.test(++turn);
        for (int i = 0; i < warmingRounds; i++) {
            isRight &= round(action).isRight;
        }
        Cost[] rounds = new Cost[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) {
            rounds[i] = round(action);
            isRight &= rounds[i].isRight;
        }
        Arrays.sort(rounds, (one, other) -> Double.compare(one.nanos, other.nanos));
        return new Cost(rounds[ROUNDS / 2].nanos, rounds[ROUNDS / 2].bytes, isRight);
    }

    private static Cost round(IntPredicate action) {
        Stats before = Situ.stats();
        boolean isRight = true;
        double turns = 0;
        long start = System.nanoTime();
        long elapsed;
        do {
            isRight &= action.test(++turn);
            turns++;
            elapsed = System.nanoTime() - start;
        } while (elapsed < ROUND_NANOS);
        Stats moved = Situ.stats().minus(before);
        return new Cost(elapsed / turns, (moved.bytesToDevice() + moved.bytesFromDevice()) / turns, isRight);
    }
}
