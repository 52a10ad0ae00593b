package programs;

/** Stacks that outgrow a DPU's scratch memory. */
public class Depth {
    int depth = 10_000;

    private long descend(int level, long carried, int[] held) {
        return level == 0 ? carried : descend(level - 1, carried * 3 + level, held) ^ held[level & 1] + level;
    }

    private int fall(int level) {
        return level == 0 ? 1 / level : fall(level - 1) * 3 + 1;
    }

    private int endless(int level) {
        return endless(level + 1) / 2 + endless(level - 1);
    }

    public long deepRecursion() {
        return descend(depth, 1, new int[] {5, 9});
    }

    public Object thrownFromTheDepths() {
        try {
            return fall(depth / 2);
        } catch (ArithmeticException failure) {
            return new Object[] {failure.getMessage(), descend(depth / 4, 2, new int[] {1, 2})};
        }
    }

    public long overflowIsCaught() {
        try {
            return endless(0);
        } catch (StackOverflowError failure) {
            return descend(100, 3, new int[] {7, 8});
        }
    }
}
