package model;

import harness.Check;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import situ.Situ;
import situ.SituException;

/** A device sees the host's current thread, streams and locale, and wakes the host's waiters. */
public class HostState {
    static final ThreadLocal<Integer> SHARED = ThreadLocal.withInitial(() -> 10);
    static final ThreadLocal<StringBuilder> TEXT = ThreadLocal.withInitial(StringBuilder::new);
    static final ReentrantReadWriteLock BOTH = new ReentrantReadWriteLock();

    static class Gate {
        final Object lock = new Object();
        boolean isOpen;

        synchronized void open() {
            isOpen = true;
            notify();
        }

        void openInner() {
            synchronized (lock) {
                lock.notifyAll();
                isOpen = true;
            }
        }

        void shut() {
            synchronized (this) {
                isOpen = false;
            }
        }

        void shutIndirectly() {
            shutUnderClassLock(this);
        }

        private static synchronized void shutUnderClassLock(Gate gate) {
            gate.isOpen = false;
        }

        void notifyBare() {
            notifyAll();
        }
    }

    static class Owned {
        private final ReentrantLock lock = new ReentrantLock();
        private ThreadLocal<Integer> own;

        void lock() {
            lock.lock();
        }

        boolean tryLock() {
            return lock.tryLock();
        }

        int release() {
            lock.unlock();
            return lock.getQueueLength();
        }

        String count() {
            if (own == null) {
                own = ThreadLocal.withInitial(() -> 0);
            }
            own.set(own.get() + 1);
            SHARED.set(SHARED.get() + 1);
            return own.get() + " " + SHARED.get();
        }
    }

    static class Speaker {
        void greet() {
            System.out.print("hi");
        }

        String shout() {
            return "title".toUpperCase() + String.format(" %.1f", 0.5);
        }
    }

    static class Worker extends Thread {
        int number = 5;

        int number() {
            return number;
        }
    }

    private static <T> T inOtherThread(Callable<T> work) throws InterruptedException, ExecutionException {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task.get();
    }

    private static Object await(Gate gate, Object monitor) throws InterruptedException {
        synchronized (monitor) {
            while (!gate.isOpen) {
                monitor.wait();
            }
        }
        return null;
    }

    private static void openFromHost(Gate gate) {
        synchronized (gate) {
            gate.isOpen = true;
            gate.notifyBare();
        }
    }

    private static void wakes(Gate gate, Object monitor, Runnable opening) throws InterruptedException {
        FutureTask<Object> waiting = new FutureTask<>(() -> await(gate, monitor));
        Thread waiter = new Thread(waiting);
        waiter.start();
        while (waiter.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        opening.run();
        waiter.join(30_000);
        Check.that(waiting.isDone() && gate.isOpen, "the waiter woke");
    }

    public void notification() throws InterruptedException {
        Gate gate = Check.device(0).create(Gate.class);
        wakes(gate, gate, gate::open);
        gate.isOpen = false;
        wakes(gate, gate.lock, gate::openInner);
        Check.fails(IllegalMonitorStateException.class, gate::notifyBare, "current thread is not owner");
        gate.isOpen = false;
        wakes(gate, gate, () -> openFromHost(gate));
    }

    private static void isExcludedBy(Object monitor, Runnable call) throws InterruptedException {
        Thread caller = new Thread(call);
        synchronized (monitor) {
            caller.start();
            while (caller.isAlive() && caller.getState() != Thread.State.BLOCKED) {
                Thread.sleep(1);
            }
            Check.that(caller.isAlive(), "the call waits for the monitor");
        }
        caller.join();
    }

    public void monitorsOfTheHost() throws InterruptedException {
        Gate gate = Check.device(0).create(Gate.class);
        isExcludedBy(gate, gate::shut);
        isExcludedBy(Gate.class, gate::shutIndirectly);
        List<Integer> list = Check.device(0).copyOf(Collections.synchronizedList(new ArrayList<>()));
        isExcludedBy(list, () -> list.add(1));
    }

    public void locksBelongToTheCaller() throws Exception {
        Owned owned = Check.device(0).copyOf(new Owned());
        owned.lock();
        Check.equal(false, inOtherThread(owned::tryLock));
        inOtherThread(() -> Check.fails(SituException.class, owned::lock, "Owned.lock", "cannot wait"));
        Check.equal(0, owned.release());
        Check.equal(true, inOtherThread(owned::tryLock));
    }

    public void threadLocals() {
        Check.asOnHost(place -> {
            Owned owned = place.put(0, new Owned());
            SHARED.set(20);
            return new Object[] {
                    owned.count(), inOtherThread(owned::count), owned.count(), SHARED.get(), owned.own.get()};
        });
    }

    public void objectsInThreadLocals() {
        TEXT.get().append("a");
        Check.device(0).call(() -> TEXT.get().append("b").toString());
        TEXT.get().append("c");
        Check.equal("abc", Check.device(1).call(() -> TEXT.get().toString()));
        Check.equal("abc", Check.device(0).call(() -> TEXT.get().toString()));
    }

    public void locksThatCross() {
        Check.that(Check.device(0).call(() -> BOTH.writeLock().tryLock()));
        Check.that(BOTH.isWriteLockedByCurrentThread());
        BOTH.writeLock().unlock();
        Check.equal(false, Check.device(0).call(() -> BOTH.isWriteLocked()));
        Check.that(Situ.fetch(Check.device(0).create(ReentrantReadWriteLock.class)).readLock().tryLock());
    }

    public void singletons() {
        for (Object value : List.of(Locale.ROOT, Optional.empty(), ZoneOffset.UTC)) {
            Check.that(Check.device(0).call(
                    () -> value == Locale.ROOT || value == Optional.empty() || value == ZoneOffset.UTC));
            Check.that(Check.device(0).call(() -> value) == value);
        }
    }

    public void subclassesOfThread() {
        Worker worker = new Worker();
        Check.equal(5, Check.device(0).call(() -> worker.number()));
        Check.fails(
                SituException.class, () -> Check.device(0).call(() -> worker.number), "stays on the host");
    }

    public void streams() {
        Speaker speaker = Check.device(0).create(Speaker.class);
        Check.equal("hi", Check.printedBy(speaker::greet));
        Check.equal("hi", Check.printedBy(speaker::greet));
        List<String> printed = new ArrayList<>();
        Check.printedBy(() -> {
            System.setOut(new PrintStream(OutputStream.nullOutputStream()) {
                @Override
                public void print(String text) {
                    printed.add(text);
                }
            });
            speaker.greet();
        });
        Check.equal(List.of("hi"), printed);
    }

    public void defaultLocale() {
        Locale original = Locale.getDefault();
        Check.asOnHost(place -> {
            Speaker speaker = place.put(0, new Speaker());
            String before = speaker.shout();
            Locale.setDefault(Locale.forLanguageTag("tr"));
            try {
                return before + speaker.shout();
            } finally {
                Locale.setDefault(original);
            }
        });
    }
}
