import situ.Situ;

/** Keeps more than 4 GB alive on a device, makes as much garbage again, and checks what it kept. */
public final class LargeHeap {
    private static final int BLOCK_LONGS = 1 << 17;
    private static final int BLOCKS = 5 << 10;

    private LargeHeap() {}

    private record Block(long[] values, Block next) {}

    private static int intactBlocks() {
        Block kept = null;
        for (int i = 0; i < 2 * BLOCKS; i++) {
            long[] values = new long[BLOCK_LONGS];
            values[0] = i / 2;
            values[BLOCK_LONGS - 1] = -values[0];
            Block block = new Block(values, kept);
            kept = i % 2 == 0 ? block : kept;
        }
        int intact = 0;
        for (int i = BLOCKS - 1; kept != null; i--, kept = kept.next()) {
            intact += kept.values()[0] == i && kept.values()[BLOCK_LONGS - 1] == -i ? 1 : 0;
        }
        return intact;
    }

    public static void main(String[] args) {
        long start = System.nanoTime();
        int intact = Situ.devices().get(0).call(LargeHeap::intactBlocks);
        System.out.printf("%d of %d blocks of 1 MB were intact, after %.1f s%n", intact, BLOCKS,
                (System.nanoTime() - start) / 1e9);
        System.exit(intact == BLOCKS ? 0 : 1);
    }
}
