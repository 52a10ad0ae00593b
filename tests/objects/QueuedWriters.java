import harness.Check;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import situ.Situ;

/** Calls that write shared state wait in the queue, unless the host or another device could tell. */
final class QueuedWriters {
    private static final int CALLS = 300;
    private static final List<Integer> LOG = new ArrayList<>();
    private static int next;
    private static char[] letters;

    static final class Shard {
        final Map<Integer, byte[]> values = new HashMap<>();
        private final double[] hidden = new double[1];
        int[] counts;
        float[] weights;
        long[] sums;
        long[][] rows;
        long total;

        void note(long value) {
            total = 31 * total + value;
        }

        void takeNumber() {
            note(next++);
        }

        void readNumber() {
            note(next);
        }

        void log(int value) {
            LOG.add(value);
        }

        void count(int key) {
            counts[key % counts.length] += key;
        }

        void put(byte[] key, byte[] value) {
            values.put(key[0] + 256 * key[1], value);
            note(value[0]);
        }

        void weigh() {
            note((long) weights[0]++);
        }

        void readWeight(float[] lent) {
            note((long) lent[0]);
        }

        void adopt(float[] kept) {
            weights = kept;
            note((long) kept[0]);
        }

        void addToSum() {
            note(sums[0]++);
        }

        void addToRow() {
            note(rows[0][0]++);
        }

        void nextLetter() {
            letters[0]++;
        }

        void readLetter(char[] lent) {
            note(lent[0]);
        }

        void hide() {
            hidden[0]++;
        }
    }

    private QueuedWriters() {}

    private static Shard[] shards(Check.Place place) {
        next = 0;
        LOG.clear();
        return IntStream.range(0, 2)
                .mapToObj(i -> place.isRemote() ? Check.device(i).create(Shard.class) : new Shard())
                .toArray(Shard[] ::new);
    }

    private static Object outcome(Shard[] shards) {
        return List.of(shards[0].total, shards[1].total, next);
    }

    public static void oneDeviceAtATimeCounts() {
        Check.batchedAsOnHost(place -> {
            Shard[] shards = shards(place);
            Situ.batch(() -> {
                for (int i = 0; i < CALLS; i++) {
                    shards[2 * i / CALLS].takeNumber();
                    shards[2 * i / CALLS].readNumber();
                }
            });
            return outcome(shards);
        });
    }

    public static void oneDeviceLogs() {
        Check.batchedAsOnHost(place -> {
            Shard shard = shards(place)[0];
            Situ.batch(() -> {
                for (int i = 0; i < CALLS; i++) {
                    shard.log(i);
                }
            });
            return LOG.hashCode();
        });
    }

    public static void eachShardWritesItsOwnArray() {
        Check.batchedAsOnHost(place -> {
            Shard[] shards = shards(place);
            int[][] counts = new int[2][8];
            shards[0].counts = counts[0];
            shards[1].counts = counts[1];
            Situ.batch(() -> {
                for (int i = 0; i < CALLS; i++) {
                    shards[i % 2].count(i);
                }
            });
            return counts;
        });
    }

    public static void freshArraysAreKept() {
        Check.batchedAsOnHost(place -> {
            Shard[] shards = shards(place);
            Random random = new Random(1);
            Situ.batch(() -> {
                for (int i = 0; i < CALLS; i++) {
                    byte[] key = new byte[2];
                    byte[] value = new byte[8];
                    random.nextBytes(key);
                    Arrays.fill(value, key[1]);
                    value[0] += (byte) i;
                    shards[i % 2].put(key, value);
                }
            });
            return outcome(shards);
        });
    }

    public static void aKeptArrayIsFilledAgain() {
        Check.asOnHost(place -> {
            Shard[] shards = shards(place);
            Situ.batch(() -> {
                byte[] value = new byte[1];
                for (int i = 0; i < 4; i++) {
                    value[0]++;
                    shards[0].put(new byte[2], value);
                }
            });
            return outcome(shards);
        });
    }

    public static void anotherDeviceReads() {
        Check.asOnHost(place -> {
            Shard[] shards = shards(place);
            Situ.batch(() -> {
                for (int i = 0; i < 4; i++) {
                    shards[0].takeNumber();
                    shards[1].readNumber();
                }
            });
            return outcome(shards);
        });
    }

    public static void theHostRunsTheSameMethodOrLooks() {
        Check.asOnHost(place -> {
            Shard[] shards = {shards(place)[0], new Shard()};
            Situ.batch(() -> {
                for (int i = 0; i < 6; i++) {
                    shards[i % 2].takeNumber();
                }
            });
            Situ.batch(() -> {
                shards[0].takeNumber();
                LOG.add(next);
            });
            return List.of(outcome(shards), LOG.toString());
        });
    }

    public static void theHostReadsTheArrayThatItMade() {
        Check.asOnHost(place -> {
            Shard shard = shards(place)[0];
            Situ.batch(() -> {
                float[] made = new float[1];
                shard.adopt(made);
                shard.weigh();
                next = (int) made[0];
            });
            return next;
        });
    }

    public static void anArrayThatIsBeingWrittenIsPassed() {
        Check.asOnHost(place -> {
            Shard[] shards = shards(place);
            float[] weights = {1};
            shards[0].weights = weights;
            Situ.batch(() -> {
                shards[0].weigh();
                shards[1].readWeight(weights);
                shards[0].weigh();
                shards[1].adopt(weights);
                shards[0].weigh();
                shards[1].weigh();
            });
            return outcome(shards);
        });
        Check.asOnHost(place -> {
            Shard[] shards = shards(place);
            char[] alias = {'a'};
            letters = alias;
            Situ.batch(() -> {
                shards[0].nextLetter();
                shards[0].readLetter(alias);
            });
            return outcome(shards);
        });
    }

    public static void aSharedArrayLeadsToAnotherDevices() {
        Check.asOnHost(place -> {
            Shard[] shards = shards(place);
            long[] sums = {1};
            long[][] rows = new long[1][];
            shards[0].sums = sums;
            shards[1].rows = rows;
            rows[0] = sums;
            Situ.batch(() -> {
                shards[0].addToSum();
                shards[1].addToRow();
            });
            return outcome(shards);
        });
    }

    public static void reflectionGivesAPrivateArray() {
        Check.asOnHost(place -> {
            Shard shard = shards(place)[0];
            Field field = Shard.class.getDeclaredField("hidden");
            field.setAccessible(true);
            double[] hidden = (double[]) field.get(shard);
            Situ.batch(() -> {
                shard.hide();
                next = (int) hidden[0];
            });
            return next;
        });
    }

    public static void anAtomicTellsAnotherThread() {
        Check.asOnHost(place -> {
            Shard shard = shards(place)[0];
            AtomicBoolean isNoted = new AtomicBoolean();
            AtomicBoolean isRead = new AtomicBoolean();
            Thread reader = new Thread(() -> {
                while (!isNoted.get()) {
                    Thread.onSpinWait();
                }
                shard.note(2);
                isRead.set(true);
            });
            reader.start();
            Situ.batch(() -> {
                shard.note(1);
                isNoted.set(true);
                while (!isRead.get()) {
                    Thread.onSpinWait();
                }
            });
            reader.join();
            return shard.total;
        });
    }
}
