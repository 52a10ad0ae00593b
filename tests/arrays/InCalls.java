import harness.Check;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import situ.ByteArray;
import situ.Device;
import situ.DoubleArray;
import situ.FloatArray;
import situ.IntArray;
import situ.LongArray;
import situ.ShortArray;
import situ.Situ;
import situ.Stats;
import situ.Task;

/** Code in remote calls uses resident arrays as code on the host does. It needs two devices. */
public final class InCalls {
    private static final int LENGTH = 20_000;
    private static final boolean IS_DPU = System.getProperty("situ.device", "sim").equals("sim");

    private static IntArray current;

    static final class Holder {
        IntArray array;

        Holder(IntArray array) {
            this.array = array;
        }

        int at(int i) {
            return array.get(i);
        }

        void put(int i, int value) {
            array.set(i, value);
        }

        void copy(int from, int to) {
            array.set(to, array.get(from) + 1);
        }

        IntArray swap(IntArray other) {
            IntArray old = array;
            array = other;
            return old;
        }
    }

    static final class Constants {
        static final IntArray TABLE = IntArray.copyOf(new int[] {5, 6, 7});

        private Constants() {}
    }

    record Pair(IntArray array, int index) {}

    private InCalls() {}

    private static <T> T on(int device, Task<T> task) {
        return Check.device(device).call(task);
    }

    private static int[] counting(int first, int end) {
        return IntStream.range(first, end).toArray();
    }

    private static IntArray inFile() throws IOException {
        return IntArray.open(Disk.save(Disk.newFolder().resolve("a"), counting(0, LENGTH)));
    }

    private static IntArray inShards() throws IOException {
        Path folder = Disk.newFolder();
        int[] edges = {0, 5001, 5001, 5004, 13_000, LENGTH};
        for (int i = 0; i + 1 < edges.length; i++) {
            Disk.save(folder.resolve("s" + i), counting(edges[i], edges[i + 1]));
        }
        return IntArray.open(folder.resolve("s{node}"));
    }

    private static List<IntArray> ofEachKind() throws IOException {
        IntArray created = IntArray.create(Disk.newFolder().resolve("new"), LENGTH);
        created.copyFrom(0, counting(0, LENGTH));
        return List.of(IntArray.copyOf(counting(0, LENGTH)), created, inFile(), inShards());
    }

    private static long sum(IntArray array, int first, int end) {
        long sum = 0;
        for (int i = first; i < end; i++) {
            sum += array.get(i);
        }
        return sum;
    }

    /** With no array, it works on the plain one. */
    private static long shuffle(IntArray array, int[] plain, long seed) {
        Random random = new Random(seed);
        long hash = 0;
        for (int step = 0; step < 60; step++) {
            int[] run = new int[random.nextInt(step % 20 == 0 ? 6000 : 9)];
            int from = random.nextInt(LENGTH - run.length);
            int to = random.nextInt(LENGTH - run.length);
            if (array == null) {
                System.arraycopy(plain, from, plain, to, run.length);
                plain[from] = plain[to] + step;
                hash = hash * 31 + plain[LENGTH - 1 - from];
            } else {
                array.copyTo(from, run);
                array.copyFrom(to, run);
                array.set(from, array.get(to) + step);
                hash = hash * 31 + array.get(LENGTH - 1L - from);
            }
        }
        return hash;
    }

    public static void theHostAndEachDeviceTakeTurns() throws IOException {
        for (IntArray array : ofEachKind()) {
            int[] model = counting(0, LENGTH);
            for (int turn = 0; turn < 6; turn++) {
                long seed = turn;
                Check.equal(shuffle(null, model, seed),
                        turn % 3 == 2 ? shuffle(array, null, seed)
                                      : on(turn % 3, () -> shuffle(array, null, seed)));
            }
            Check.equal(model, on(1, array::toArray));
            Check.equal(model, array.toArray());
            array.close();
        }
    }

    public static void writesReachTheFile() throws IOException {
        Path file = Disk.save(Disk.newFolder().resolve("a"), new int[LENGTH]);
        try (IntArray array = IntArray.open(file)) {
            on(1, () -> fill(array, 0, LENGTH, 3));
            Situ.fence();
            Check.equal(Disk.filled(LENGTH, 3), Disk.load(file));
            on(0, () -> fill(array, 0, LENGTH, 4));
        }
        Check.equal(Disk.filled(LENGTH, 4), Disk.load(file));
    }

    private static int fill(IntArray array, int first, int end, int value) {
        Disk.fill(array, first, end, value);
        return value;
    }

    public static void ownRowsDoNotCross() throws IOException {
        IntArray file = inFile();
        for (IntArray array : List.of(IntArray.copyOf(counting(0, LENGTH)), file)) {
            int end = array == file && !IS_DPU ? LENGTH : LENGTH / Situ.devices().size();
            Task<Long> task = () -> sum(array, 0, end) + fill(array, 0, end, 1);
            on(0, task);
            Stats cost = Check.cost(() -> Check.equal(end + 1L, on(0, task)));
            Check.atMost(2500, cost.bytesToDevice() + cost.bytesFromDevice());
            Check.atMost(8, cost.launches());
            array.close();
        }
    }

    public static void otherRowsComeInBlocks() throws IOException {
        for (IntArray array : ofEachKind()) {
            IntArray table = array.reshape(-1, 100);
            Task<Long> task = () -> {
                long sum = 0;
                for (int j = 0; j < table.dim(1); j += 9) {
                    for (int i = 0; i < table.dim(0); i++) {
                        sum += table.get(i, j);
                    }
                }
                return sum;
            };
            long expected = IntStream.range(0, LENGTH).filter(i -> i % 100 % 9 == 0).sum();
            Check.equal(expected, on(1, task));
            Stats cost = Check.cost(() -> on(1, task));
            Check.atMost(2.2 * LENGTH * Integer.BYTES, cost.bytesToDevice() + cost.bytesFromDevice());
            Check.atMost(20, cost.launches());
            table.close();
            array.close();
        }
    }

    public static void moreBlocksThanBuffers() {
        int blockLength = IS_DPU ? 1024 : 8192;
        try (LongArray array = LongArray.allocate(1200, blockLength)) {
            long sum = on(0, () -> {
                long total = 0;
                for (int pass = 0; pass < 2; pass++) {
                    for (int i = 590; i < 1200; i++) {
                        array.set(i, 7, array.get(i, 7) + i);
                        total += array.get(i, 7);
                    }
                }
                return total;
            });
            Check.equal(3L * IntStream.range(590, 1200).sum(), sum);
            for (int i = 590; i < 1200; i += 37) {
                Check.equal(2L * i, array.get(i, 7));
            }
        }
    }

    public static void allTypesAndRanks() {
        try (ByteArray bytes = ByteArray.allocate(2, 3, 4, 5);
                ShortArray shorts = ShortArray.allocate(3, 4, 5); LongArray longs = LongArray.allocate();
                FloatArray floats = FloatArray.allocate(7); DoubleArray doubles = DoubleArray.allocate(3, 2);
                IntArray empty = IntArray.allocate(0, 2)) {
            Task<String> task = () -> {
                bytes.set(1, 2, 3, 3, (byte) (bytes.get(1, 2, 3, 3) - 100));
                shorts.set(2, 0, 1, (short) (shorts.get(2, 0, 1) - 20_000));
                longs.set(0, longs.get(0) + Long.MIN_VALUE + 1);
                floats.set(6L, floats.get(6) - 0.5f);
                doubles.set(2, 0, doubles.get(2, 0) + 0.25);
                return Arrays.toString(bytes.shape()) + shorts.rank() + doubles.length() + bytes.dim(3)
                        + floats + empty.toArray().length + longs.rank();
            };
            Check.equal("[2, 3, 4, 5]365FloatArray[7]00", on(0, task));
            Check.equal(task.get(), on(1, task));
            Check.equal((byte) -300, bytes.toArray()[118]);
            Check.equal((short) -60_000, shorts.toArray()[41]);
            Check.equal(Long.MIN_VALUE + 3, longs.get(0));
            Check.equal(-1.5f, floats.get(6));
            Check.equal(new double[] {0, 0, 0, 0, 0.75, 0}, on(0, doubles::toArray));
        }
    }

    private static IntArray withHeader(String old, String changed, int... words) throws IOException {
        Path file = Disk.save(Disk.newFolder().resolve("a"), words);
        String text = Files.readString(file, StandardCharsets.ISO_8859_1);
        return IntArray.open(
                Files.writeString(file, text.replace(old, changed), StandardCharsets.ISO_8859_1));
    }

    private static String outcome(Task<?> task) {
        try {
            return Arrays.deepToString(new Object[] {task.get()});
        } catch (RuntimeException failure) {
            return failure.toString();
        }
    }

    private static void asOnHost(Task<?> task) {
        String expected = outcome(task);
        Check.equal(expected, on(0, () -> outcome(task)));
        // A SituException that leaves a call gains the call's place.
        Check.equal(expected, outcome(() -> on(1, task)).replaceFirst("InCalls.on\\(.*?\\): ", ""));
    }

    public static void otherStoredForms() throws IOException {
        for (String form : List.of(">i4", "<u2", ">u2", "|u1")) {
            try (IntArray array = withHeader("<i4", form, 0x80f1f2f3, -2, 3, 4)) {
                asOnHost(array::toArray);
                for (int device = 0; device < 2; device++) {
                    int first = 200 + device;
                    on(device, () -> {
                        array.copyFrom(0, new int[] {first, 2, 3});
                        return fill(array, 3, 4, array.get(0) + 1);
                    });
                    Check.equal(new int[] {first, 2, 3, first + 1}, array.toArray());
                }
                asOnHost(() -> fill(array, 0, 1, -70_000));
                asOnHost(() -> {
                    array.copyFrom(2, new int[] {9, -1});
                    return 0;
                });
                Check.equal(form.equals(">i4") ? 9 : 3, array.get(2));
            }
        }
        try (IntArray columns =
                        withHeader("False, 'shape': (6,)", "True,'shape': (2, 3)", 0, 3, 1, 4, 2, 5)) {
            asOnHost(() -> new Object[] {columns.toArray(), columns.get(1, 0), columns.isFortranOrder()});
        }
    }

    public static void exceptionsAreTheHosts() {
        IntArray table = IntArray.allocate(3, 4);
        IntArray flat = table.reshape(-1);
        List<Task<?>> tasks = new ArrayList<>(List.of(flat::toArray, flat::length));
        tasks.add(() -> table.get(3, 0));
        tasks.add(() -> table.get(0, -1));
        tasks.add(() -> table.get(0));
        tasks.add(() -> flat.get(0) + flat.get(12));
        tasks.add(() -> flat.get(11) + flat.get(-1));
        tasks.add(() -> flat.get(1L << 32));
        tasks.add(() -> table.get(0, 0) + table.get(1));
        tasks.add(() -> table.dim(2));
        tasks.add(() -> table.dim(-1));
        tasks.add(() -> fill(flat, 11, 13, 1));
        tasks.add(() -> table.reshape(5, -1));
        tasks.add(() -> table.reshape(2, -1).get(1, 5));
        tasks.add(() -> {
            flat.copyTo(10, new int[3]);
            return 0;
        });
        tasks.add(() -> {
            flat.copyFrom(-1, new int[0]);
            return 0;
        });
        tasks.forEach(InCalls::asOnHost);
        flat.close();
        tasks.forEach(InCalls::asOnHost);
        table.close();
        tasks.forEach(InCalls::asOnHost);
    }

    @SuppressWarnings("try")
    public static void onlyTheHostMakesAndCloses() {
        try (IntArray array = IntArray.allocate(4)) {
            Disk.refused(() -> on(0, () -> IntArray.allocate(4)), "only on the host");
            Disk.refused(() -> on(0, () -> {
                array.set(3, 8);
                array.close();
                return 0;
            }), "only on the host");
            Check.equal(8, array.get(3));
        }
    }

    public static void writesOutliveAnException() throws IOException {
        for (IntArray array : ofEachKind()) {
            Check.equal(LENGTH - 1, array.get(LENGTH - 1));
            Check.fails(ArrayIndexOutOfBoundsException.class,
                    () -> on(0, () -> fill(array, 9000, LENGTH + 1, -1)));
            Check.equal(9000L - LENGTH, sum(array, 9000, LENGTH));
            array.close();
        }
    }

    public static void anArrayKeepsItsIdentity() {
        try (IntArray first = IntArray.copyOf(new int[] {1, 2});
                IntArray second = IntArray.copyOf(new int[] {3})) {
            Holder holder = Check.device(0).create(Holder.class, first);
            Check.that(holder.array == first && holder.swap(second) == first && on(1, () -> first) == first);
            Check.equal(3, holder.at(0));
            holder.array = first;
            Check.equal(2, holder.at(1));
            Pair pair = new Pair(first, 1);
            Check.that(
                    on(0, () -> new Pair(pair.array(), holder.array == pair.array() ? 1 : 0)).equals(pair));
            Check.equal(first.hashCode(), on(1, first::hashCode));
            Holder moved = Check.device(1).copyOf(holder);
            Check.that(moved.array == first && Check.device(1).copyOf(new Holder(second)).at(0) == 3);
            current = first;
            Check.equal(6 + 2, Constants.TABLE.get(0) + 1 + on(0, () -> current.get(1)));
            current = second;
            Check.equal(7 + 3, on(0, () -> Constants.TABLE.get(2) + current.get(0)));
            on(1, () -> current = moved.array);
            Check.that(current == first);
        }
    }

    public static void aRemoteFieldKeepsItsArrayOpen() {
        Holder holder = Check.device(0).create(Holder.class, IntArray.copyOf(new int[] {4, 5}));
        System.gc();
        IntArray.allocate(1).close();
        Check.equal(5, holder.at(1));
        holder.array.close();
        Check.fails(IllegalStateException.class, () -> holder.at(1), "IntArray[2] is closed");
    }

    public static void viewsAgreeWithinACall() throws IOException {
        for (IntArray array : ofEachKind()) {
            try (array; IntArray table = array.reshape(-1, 100)) {
                on(0, () -> {
                    for (int i = 1; i < table.dim(0); i++) {
                        array.set(100 * i, table.get(i - 1, 0) + 2);
                    }
                    return 0;
                });
                Check.equal(2 * 199, table.get(199, 0));
            }
        }
        Path file = Disk.save(Disk.newFolder().resolve("a"), new int[8]);
        try (IntArray whole = IntArray.open(file);
                IntArray part = IntArray.openRawAt(file, Disk.HEADER_BYTES + 4)) {
            on(1, () -> {
                for (int i = 1; i < 8; i++) {
                    part.set(i - 1, whole.get(i - 1) + 1);
                }
                return 0;
            });
            Check.equal(counting(0, 8), whole.toArray());
        }
    }

    static final class Late {
        static final int SEEN = current.get(LENGTH - 1);

        static {
            current.set(LENGTH - 2, SEEN + 1);
        }

        private Late() {}
    }

    public static void anInitialiserSeesTheCallsWrites() {
        try (IntArray array = IntArray.allocate(LENGTH)) {
            current = array;
            Task<int[]> task = () -> {
                fill(array, LENGTH - 2, LENGTH, 6);
                return new int[] {Late.SEEN, array.get(LENGTH - 2)};
            };
            Check.equal(new int[] {6, 7}, on(0, task));
        }
    }

    public static void readersShareLaunches() throws IOException {
        for (IntArray array : ofEachKind()) {
            List<Holder> holders = new ArrayList<>();
            for (int i = 0; i < 2; i++) {
                holders.add(Check.device(i).create(Holder.class, array));
            }
            List<Integer> keys = IntStream.range(0, 500).mapToObj(i -> i * 37).toList();
            Function<Integer, Integer> lookUp = key -> holders.get(key % 2).at(key);
            Check.equal(keys, Situ.map(keys, lookUp));
            Check.atMost(30, Check.cost(() -> Check.equal(keys, Situ.map(keys, lookUp))).launches());
            Runnable puts = () -> {
                for (int i = 0; i < LENGTH; i += 50) {
                    holders.get(0).put(i, -i);
                }
            };
            Check.atMost(30, Check.cost(() -> Situ.batch(puts)).launches());
            Check.equal(-19_950, array.get(19_950));
            array.close();
        }
    }

    public static void batchesKeepTheOrder() throws IOException {
        for (IntArray array : ofEachKind()) {
            Holder[] holders = {
                    Check.device(0).create(Holder.class, array), Check.device(1).create(Holder.class, array)};
            Situ.batch(() -> {
                for (int i = 0; i < 6; i++) {
                    holders[i % 2].copy(3000 * i, 3000 * (i + 1));
                }
            });
            Check.equal(6, array.get(18_000));
            Situ.batch(() -> {
                for (int i = 0; i < 6; i++) {
                    holders[0].put(1, array.get(1) + 1);
                }
            });
            Check.equal(7, array.get(1));
            Check.equal(List.of(3, 4, 5), Situ.map(List.of(3, 4, 5), value -> {
                array.set(2, value);
                return holders[1].at(2);
            }));
            array.close();
        }
    }

    /** Each device fills the half that the other has, while the host writes and scans what is between. */
    public static void threadsWorkOnOneArray() throws IOException {
        for (IntArray array : ofEachKind()) {
            List<CompletableFuture<Void>> threads = new ArrayList<>();
            for (Device device : Situ.devices().subList(0, 2)) {
                int first = device.id() == 0 ? 11_000 : 7000;
                threads.add(CompletableFuture.runAsync(() -> {
                    for (int round = 0; round < 8; round++) {
                        int value = round;
                        device.call(() -> fill(array, first, first + 2000, value));
                        Check.equal(value, array.get(first + 1999));
                    }
                }, task -> new Thread(task).start()));
            }
            for (int round = 0; round < 8; round++) {
                array.set(9000, round);
                array.set(10_999, round);
                Check.equal(round, array.get(9000));
                Situ.fence();
            }
            Check.equal(499_500L, sum(array, 0, 1000));
            threads.forEach(CompletableFuture::join);
            Check.equal(7L * 4002, sum(array, 7000, 9001) + sum(array, 10_999, 13_000));
            array.close();
        }
    }

    public static void closingDuringCallsOnlyThrows() throws IOException {
        for (IntArray array : ofEachKind()) {
            CompletableFuture<Void> started = new CompletableFuture<>();
            CompletableFuture<Void> calls =
                    CompletableFuture.runAsync(() -> Check.fails(IllegalStateException.class, () -> {
                        for (;;) {
                            Check.equal(LENGTH * (LENGTH - 1L) / 2, on(0, () -> sum(array, 0, LENGTH)));
                            started.complete(null);
                        }
                    }, "closed"));
            CompletableFuture.anyOf(started, calls).join();
            array.close();
            calls.join();
        }
    }

    public static void aFileThatIsOnlyReadMayBeReadOnly() throws IOException {
        Path file = Disk.save(Disk.newFolder().resolve("a"), 1, 2);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
        try (IntArray array = IntArray.open(file)) {
            Check.equal(2, on(0, () -> array.get(0) > 1 ? fill(array, 0, 1, 0) : array.get(1)));
            asOnHost(() -> array.get(1) + fill(array, 0, 1, 1));
        }
    }

    public static void aFileThatIsCutGivesAnError() throws IOException {
        for (int left : IS_DPU ? new int[0] : new int[] {100, LENGTH - 1}) {
            Path file = Disk.save(Disk.newFolder().resolve("a"), counting(0, LENGTH));
            try (IntArray array = IntArray.open(file)) {
                Disk.cut(file, Disk.HEADER_BYTES + 4L * left);
                Disk.refused(() -> on(0, () -> sum(array, 0, LENGTH)), file.toString(), "short");
                Check.equal(5, on(0, () -> 2 + 3));
            }
        }
    }

    /** There are fewer descriptors than this. */
    public static void droppedArraysAreFreed() throws IOException {
        Path folder = Disk.newFolder();
        for (int i = 0; i < (IS_DPU ? 0 : 400); i++) {
            IntArray array = IntArray.open(Disk.save(folder.resolve("a" + i), i));
            Check.equal(i, on(0, () -> array.get(0)));
        }
    }
}
