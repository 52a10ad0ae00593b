import harness.Check;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import situ.Situ;
import situ.SituException;

/** Static fields, and all that they reach, are one set of variables. */
final class Statics {
    static final List<String> NAMES = new ArrayList<>(List.of("first"));
    static final Object[] ALIASES = {NAMES};
    static final Object NIL = new Object();
    static final Set<Member> MEMBERS = new HashSet<>();
    static final Map<Integer, List<Integer>> GROUPS = new HashMap<>();
    static final AtomicInteger TICKETS = new AtomicInteger();
    static final Object[] TIED = {new WeakReference<>(NIL), "plain"};
    static final int[] ALIASED = {1, 2};
    static final int[][] SQUARES = {{0, 1, 4, 9}, new int[1000]};
    static final long[] CUBES = {0, 1, 8};
    static final int[][] GRID = {{1, 2}, {3, 4}};
    static final int[] WATCHED = new int[2];
    static int reported;
    static Object early;
    static final Lock LOCK = new ReentrantLock();
    static int guarded;
    static final int[] PASSED = {7};
    static Cell end = new Cell(-1);
    static long scale = 1;
    static String label;
    static int[] table = {1};
    static int counter;
    static int turns;
    static int seed;
    static Cell onHost = new Cell(1);
    static Cell newest;
    static Cell latest = new Cell(0);
    static Object anything;
    static boolean announced;

    enum Colour {
        RED;

        int uses;
    }

    static final class Announcer {
        static int value = 1;

        static {
            announced = true;
        }

        private Announcer() {}
    }

    static final class Doubler {
        static int value = 2 * seed;

        private Doubler() {}
    }

    static final class Onlooker {
        static int seen = WATCHED[0];

        static {
            WATCHED[1] = 9;
            List.of(42).forEach(new Reporter());
        }

        private Onlooker() {}
    }

    static final class Reporter implements Consumer<Integer> {
        @Override
        public void accept(Integer value) {
            reported = value;
        }
    }

    static final class Escaping {
        final int value;

        Escaping() {
            early = this;
            value = Check.device(0).call(() -> early == null ? 0 : 5);
        }
    }

    static final class Locker {
        void addMany() {
            LOCK.lock();
            try {
                for (int i = 0; i < 100; i++) {
                    guarded++;
                }
            } finally {
                LOCK.unlock();
            }
        }
    }

    static final class Borrower {
        boolean isPassed(int[] array) {
            return array == PASSED;
        }

        int corners(int[][] rows) {
            return rows[0][0] + GRID[1][1];
        }

        int[] beforeAndAfter(int[] numbers) {
            numbers[0] = 5;
            return new int[] {reported, Onlooker.seen, numbers[1], reported};
        }
    }

    static final class Member {
        final int id = MEMBERS.size();

        Member() {
            MEMBERS.add(this);
        }

        int writeThroughBoth(int[] argument) {
            argument[0] = 5;
            ALIASED[1] = ALIASED[0] + 1;
            return argument[1];
        }
    }

    private Statics() {}

    public static void anInitialiserIsSeenWithinTheCall() {
        Check.equal(true, Check.device(0).call(() -> !announced && Announcer.value == 1 && announced));
    }

    public static void anInitialiserSeesTheCallSoFar() {
        Check.equal(43, Check.device(0).call(() -> {
            seed = 21;
            int doubled = Doubler.value;
            seed = 1;
            return doubled + seed;
        }));
    }

    public static void valuesFollowTheHost() {
        for (int i = 0; i < 3; i++) {
            scale = -i;
            label = i == 1 ? null : "round" + i;
            table[0] = i;
            Check.equal(new Object[] {scale, label, i},
                    Check.device(0).call(() -> new Object[] {scale, label, table[0]}));
        }
    }

    public static void whatAFinalReachesIsCurrent() {
        Check.equal(true, Check.device(1).call(() -> NAMES.size() == 1 && ALIASES[0] == NAMES));
        NAMES.add("second");
        Check.equal(true, Check.device(1).call(() -> NAMES.add("third")));
        Check.equal("[first, second, third]", Check.device(2).call(() -> NAMES.toString()));
        Check.that(Check.device(2).call(() -> NAMES) == NAMES, "the list comes back as itself");
    }

    public static void writesAreSeenEverywhere() {
        for (int i = 1; i <= 4; i++) {
            Check.equal(i, Check.device(i % 2).call(() -> ++counter));
            Check.equal(i, Check.device(i % 2).call(() -> ++Colour.RED.uses));
        }
        Check.equal(new int[] {4, 4}, new int[] {counter, Colour.RED.uses});
    }

    public static void aWriteBeforeAnExceptionIsKept() {
        Check.fails(IllegalStateException.class,
                ()
                        -> Check.device(0).call(() -> {
                    onHost.held = "written";
                    throw new IllegalStateException("afterwards");
                }),
                "afterwards");
        Check.equal("written", onHost.held);
    }

    public static void collectionsGrowOnAllSides() {
        Map<Integer, List<Integer>> expected = new HashMap<>();
        for (int i = 0; i < 60; i++) {
            int value = i;
            expected.computeIfAbsent(value % 17, key -> new ArrayList<>()).add(value);
            if (i % 3 == 2) {
                group(value);
            } else {
                Check.device(i % 3).call(() -> group(value));
            }
        }
        Check.equal(expected, GROUPS);
    }

    private static boolean group(int value) {
        return GROUPS.computeIfAbsent(value % 17, key -> new ArrayList<>()).add(value);
    }

    public static void aTableIsLookedAtOnlyOnceItMayBeWritten() {
        Cell cell = Check.device(3).create(Cell.class, 0);
        Check.device(3).call(() -> (cell.held = new int[1]) == null);
        Runnable reads = () -> Check.device(3).call(() -> ((int[]) cell.held)[0] += SQUARES[0][3]);
        reads.run();
        Check.equal(1L, Check.cost(reads).launches());
        Check.device(3).call(() -> (cell.held = SQUARES[0]) == null);
        reads.run();
        Check.equal(9, SQUARES[0][0]);
    }

    public static void aTableThatIsPassedMayBeWritten() {
        Check.equal(1L, Check.device(2).call(() -> CUBES[1]));
        long[] same = CUBES;
        Check.device(2).call(() -> same[1] = 5);
        Check.equal(5L, CUBES[1]);
    }

    public static void aLentArrayMayBeInAStaticToo() {
        Borrower borrower = Check.device(1).create(Borrower.class);
        Check.equal(5, borrower.corners(GRID));
        GRID[0][0] = 50;
        Check.equal(50, Check.device(1).call(() -> GRID[1][0] = GRID[0][0]));
        Check.equal(50, GRID[1][0]);
        Check.equal(new int[] {0, 5, 9, 42}, borrower.beforeAndAfter(WATCHED));
    }

    public static void aFinalFieldMayBeSetAfterItsObjectIsShared() {
        Check.equal(5, new Escaping().value);
        Check.equal(5, Check.device(0).call(() -> ((Escaping) early).value));
    }

    public static void aLockExcludesThreadsOfTheHost() throws InterruptedException {
        Locker remote = Check.device(0).create(Locker.class);
        Thread caller = new Thread(remote::addMany);
        LOCK.lock();
        caller.start();
        while (caller.isAlive() && caller.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }
        new Locker().addMany();
        LOCK.unlock();
        caller.join();
        Check.equal(200, guarded);
    }

    public static void callsOfABatchGetOneArray() {
        Borrower borrower = Check.device(3).create(Borrower.class);
        Check.equal(List.of(true, true, true), Situ.map(List.of(1, 2, 3), each -> borrower.isPassed(PASSED)));
    }

    public static void aDeepCopyKeepsAMarker() {
        Cell local = new Cell(1);
        local.next = end;
        Cell copy = Check.device(1).copyOf(local);
        Check.that(copy.next == end && Situ.fetch(copy).next == end, "the marker is the same");
    }

    public static void aSentinelStaysItself() {
        Cell cell = Check.device(3).create(Cell.class, 5);
        cell.hold(NIL);
        Check.that(cell.held() == NIL && Check.device(3).call(() -> cell.held == NIL), "NIL is NIL");
    }

    public static void oneDeviceReachesWhatAnotherMade() {
        for (int i = 1; i <= 4; i++) {
            int number = i;
            Check.device(i % 2).call(() -> {
                Cell cell = new Cell(number);
                cell.next = newest;
                newest = cell;
                return cell.next == null ? 0 : cell.next.add(10);
            });
        }
        newest.next.number += 100;
        Check.equal(Situ.deviceOf(newest).orElseThrow(), Check.device(0));
        Check.equal(113, newest.next.add(0));
        Check.equal(140, Check.device(2).call(() -> {
            int sum = 0;
            for (Cell cell = newest; cell != null; cell = cell.next) {
                sum += cell.number;
            }
            return sum;
        }));
    }

    public static void aHashSetFindsObjectsOfAnyDevice() {
        List<Member> made =
                IntStream.range(0, 20).mapToObj(i -> Check.device(i % 2).create(Member.class)).toList();
        Check.equal(19, made.get(19).id);
        Check.that(MEMBERS.containsAll(made), "the host finds them");
        Member member = made.get(3);
        Check.equal(true, Check.device(1).call(() -> MEMBERS.remove(member)));
        Check.equal(19, MEMBERS.size());
        Check.equal(6, member.writeThroughBoth(ALIASED));
        Check.equal("[5, 6]", Arrays.toString(ALIASED));
    }

    public static void whatIsTiedToTheHostHarmsOnlyItsUsers() {
        Check.equal("plain", Check.device(2).call(() -> TIED[1]));
        Check.that(Check.device(2).call(() -> TIED[0]) == TIED[0], "it comes back as itself");
        Check.fails(SituException.class,
                () -> Check.device(2).call(() -> ((WeakReference<?>) TIED[0]).get()), "tied to the host");
    }

    public static void whatCannotComeBackFailsOnlyItsOwnCall() {
        Check.fails(SituException.class,
                ()
                        -> Check.device(2).call(
                                () -> (anything = TIED[1] = new ThreadLocal<String>()) != null),
                "cannot cross");
        Check.equal("plain", Check.device(2).call(() -> TIED[1] = anything == null ? TIED[1] : null));
    }

    public static void threadsOnTwoDevicesLoseNoWrite() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            int device = i;
            threads.add(new Thread(() -> {
                for (int call = 0; call < 100; call++) {
                    Check.device(device).call(() -> TICKETS.incrementAndGet() + turns++);
                    Check.device(device).call(() -> (latest = new Cell(latest.number + 1)).number);
                }
            }));
            threads.get(i).start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        Check.equal(new int[] {200, 200, 200}, new int[] {TICKETS.get(), turns, latest.number});
    }
}
