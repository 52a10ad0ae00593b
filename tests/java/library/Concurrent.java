package library;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.atomic.AtomicStampedReference;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** The classes for threads, as one thread uses them. */
public class Concurrent {
    static class Cell {
        volatile int count;
        volatile String text;
        final int fixed = 7;
        byte small = -1;
        long large;
        float real;
    }

    static final AtomicIntegerFieldUpdater<Cell> COUNT =
            AtomicIntegerFieldUpdater.newUpdater(Cell.class, "count");
    static final AtomicReferenceFieldUpdater<Cell, String> TEXT =
            AtomicReferenceFieldUpdater.newUpdater(Cell.class, String.class, "text");
    static final VarHandle SMALL = field("small", byte.class);
    static final VarHandle LARGE = field("large", long.class);
    static final VarHandle REAL = field("real", float.class);
    static final VarHandle FIXED = field("fixed", int.class);
    static final VarHandle WORDS = field("text", String.class);
    static final VarHandle OBJECTS = MethodHandles.arrayElementVarHandle(Object[].class);
    static final VarHandle BIG_INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    int three = 3;

    private static VarHandle field(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(Cell.class, name, type);
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }

    private static Object outcome(Callable<?> action) {
        try {
            return action.call();
        } catch (Exception failure) {
            return failure.toString();
        }
    }

    public Object locks() throws InterruptedException {
        ReentrantLock lock = new ReentrantLock(true);
        Condition changed = lock.newCondition();
        lock.lock();
        lock.lockInterruptibly();
        changed.signalAll();
        Object[] held = {lock.tryLock(), lock.getHoldCount(), changed.await(1, TimeUnit.MILLISECONDS)};
        for (int i = 0; i < three; i++) {
            lock.unlock();
        }
        return new Object[] {held, lock.isLocked(), outcome(() -> {
                                 lock.unlock();
                                 return null;
                             })};
    }

    public Object sharedLocks() throws InterruptedException {
        ReentrantReadWriteLock both = new ReentrantReadWriteLock();
        both.writeLock().lock();
        both.readLock().lock();
        both.writeLock().unlock();
        StampedLock stamped = new StampedLock();
        long optimistic = stamped.tryOptimisticRead();
        stamped.unlock(stamped.writeLock());
        Semaphore permits = new Semaphore(three);
        permits.acquire(2);
        CountDownLatch latch = new CountDownLatch(1);
        latch.countDown();
        latch.await();
        return new Object[] {both.getReadHoldCount(), both.writeLock().tryLock(),
                stamped.validate(optimistic), stamped.readLock(),
                permits.tryAcquire(2, 1, TimeUnit.MILLISECONDS), latch.getCount()};
    }

    public Object collections() throws InterruptedException {
        List<Object> seen = new ArrayList<>();
        for (Queue<Integer> queue :
                List.<Queue<Integer>>of(new ConcurrentLinkedQueue<>(), new ConcurrentLinkedDeque<>(),
                        new PriorityBlockingQueue<>(1), new ArrayBlockingQueue<>(2))) {
            for (int i = three; i > 0; i--) {
                queue.offer(i);
            }
            seen.add(queue.poll() + " " + queue);
        }
        BlockingQueue<Integer> blocking = new LinkedBlockingQueue<>();
        blocking.put(three);
        ConcurrentSkipListMap<Integer, Integer> sorted = new ConcurrentSkipListMap<>();
        for (int i = 0; i < 40; i++) {
            sorted.merge(i * 7 % 23, 1, Integer::sum);
        }
        return new Object[] {seen, blocking.take(), blocking.poll(1, TimeUnit.MILLISECONDS),
                sorted.pollFirstEntry().getKey(), sorted.toString(), new CopyOnWriteArrayList<>(seen).size(),
                CompletableFuture.completedFuture(three).thenApply(n -> n + 1).join()};
    }

    public Object atomics() {
        LongAdder sum = new LongAdder();
        DoubleAdder real = new DoubleAdder();
        LongAccumulator most = new LongAccumulator(Math::max, 0);
        AtomicIntegerArray ints = new AtomicIntegerArray(three);
        AtomicLongArray longs = new AtomicLongArray(three);
        for (int i = -three; i < three; i++) {
            sum.add(i);
            real.add(i / 4.0);
            most.accumulate(i);
            ints.addAndGet(1, i);
            longs.getAndUpdate(2, old -> old - (1L << 40));
        }
        AtomicReferenceArray<String> texts = new AtomicReferenceArray<>(three);
        return new Object[] {sum.sumThenReset(), real.sum(), most.get(), ints.compareAndSet(1, -3, 9),
                ints.compareAndExchange(1, 0, 0), longs.toString(), texts.compareAndSet(0, null, "a"),
                texts.getAndSet(0, "b"), new AtomicStampedReference<>("a", 1).compareAndSet("a", "b", 1, 2),
                outcome(() -> ints.get(three))};
    }

    public Object updaters() {
        Cell cell = new Cell() {};
        return new Object[] {
                COUNT.addAndGet(cell, three), TEXT.compareAndSet(cell, null, "a"), cell.count, cell.text};
    }

    public Object handles() {
        Cell cell = new Cell();
        byte[] bytes = new byte[6];
        BIG_INTS.set(bytes, 1, -three);
        LARGE.set(cell, -three);
        REAL.setRelease(cell, three);
        return new Object[] {SMALL.compareAndSet(cell, (byte) -1, (byte) -5), (int) SMALL.get(cell),
                LARGE.getAndBitwiseXor(cell, 1L << 50), cell.large, (double) REAL.getAndAdd(cell, 0.5f),
                cell.real, WORDS.compareAndExchange(cell, null, "a"), (String) WORDS.getVolatile(cell),
                Arrays.toString(bytes), (long) BIG_INTS.get(bytes, 2), FIXED.get(cell)};
    }

    public Object misusedHandles() {
        Cell cell = new Cell();
        cell.text = "a";
        return new Object[] {outcome(() -> LARGE.get("no cell")),
                outcome(() -> WORDS.getAndSet(cell, List.class)), outcome(() -> (Integer) WORDS.get(cell)),
                outcome(() -> OBJECTS.getAndSet(new String[1], 0, cell)),
                outcome(() -> BIG_INTS.get(new byte[6], three))};
    }

    public Object threadState() {
        ThreadLocal<int[]> local = ThreadLocal.withInitial(() -> new int[] {three});
        local.get()[0]++;
        int changed = local.get()[0];
        local.remove();
        long distinct = ThreadLocalRandom.current().ints(200, 0, three).distinct().count();
        Thread.currentThread().interrupt();
        return new Object[] {changed, local.get(), distinct, Thread.currentThread().getName(),
                outcome(() -> new LinkedBlockingQueue<>().take()), Thread.interrupted()};
    }
}
