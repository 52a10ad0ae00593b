package situ.device;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Substitutes for what belongs to a thread. A call runs on behalf of the host's thread that made it, so that
 * is the current thread: it owns the locks that the call takes, and has its thread-local values.
 */
final class Threads {
    /** Never assigned. To bring a device up to date, src/bytecode/hotspot/members.c calls readCaller. */
    private static Thread caller;

    private Threads() {}

    /** Runs on the host. */
    static Thread readCaller() {
        return Thread.currentThread();
    }

    static final class OfThread {
        static Thread currentThread() {
            return caller;
        }
    }

    /** A variable that the host made has its values there. One that a device made has them here. */
    static final class OfThreadLocal {
        /** Each device fills its own copy. */
        private static final Map<Thread, Map<ThreadLocal<?>, Object>> VALUES = new IdentityHashMap<>();

        private static native int threadLocalHashCode(ThreadLocal<?> self);

        private static native Object initialValue(ThreadLocal<?> self);

        /** Tells the two kinds apart, since the fields of a stand-in are all zero. */
        static int nextHashCode() {
            return 1;
        }

        private static boolean isStandIn(ThreadLocal<?> self) {
            return threadLocalHashCode(self) == 0;
        }

        private static Map<ThreadLocal<?>, Object> values() {
            if (!VALUES.containsKey(caller)) {
                VALUES.put(caller, new IdentityHashMap<>(2));
            }
            return VALUES.get(caller);
        }

        static Object get(ThreadLocal<Object> self) {
            if (isStandIn(self)) {
                return Host.threadValue(self);
            }
            Map<ThreadLocal<?>, Object> values = values();
            Object value = values.get(self);
            if (value == null && !values.containsKey(self)) {
                value = initialValue(self);
                values.put(self, value);
            }
            return value;
        }

        static void set(ThreadLocal<Object> self, Object value) {
            if (isStandIn(self)) {
                Host.setThreadValue(self, value);
            } else {
                values().put(self, value);
            }
        }

        static void remove(ThreadLocal<Object> self) {
            if (isStandIn(self)) {
                Host.removeThreadValue(self);
            } else {
                values().remove(self);
            }
        }
    }

    /** No program can set its seed, so one sequence for each device serves all threads. */
    static final class OfThreadLocalRandom {
        /** Each device advances its own copy. */
        private static final long[] SEED = new long[1];

        /** Odd, so that the sequence has the full period. */
        private static final long STEP = 0x9e3779b97f4a7c15L;

        private static native ThreadLocalRandom instance();

        static ThreadLocalRandom current() {
            return instance();
        }

        static long nextSeed(ThreadLocalRandom self) {
            if (SEED[0] == 0) {
                SEED[0] = Host.randomSeed();
            }
            return SEED[0] += STEP;
        }

        static int nextSecondarySeed() {
            return current().nextInt();
        }

        /** A probe spreads threads that contend, which none do here. */
        static int getProbe() {
            return 1;
        }

        static int advanceProbe(int probe) {
            return probe;
        }
    }
}
