import harness.Check;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import situ.Situ;

/** Situ.map gives a plain loop's results for functions of every shape, and batches those that it can. */
final class Functions {
    static final int[] INPUTS = IntStream.range(1, 200).toArray();
    static final List<Integer> BOXES = IntStream.of(INPUTS).boxed().toList();

    private Functions() {}

    public static void returnedResults() {
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(BOXES, k -> a.wide(k));
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(BOXES, a::has);
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(BOXES, a::point);
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(INPUTS, k -> switch (k % 3) {
                case 0 -> a.get(k);
                case 1 -> a.add(k);
                default -> 0;
            });
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(INPUTS, k -> {
                int r = a.add(k);
                return r;
            });
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(INPUTS, k -> {
                int r;
                if (k % 2 == 0) {
                    r = a.add(k);
                } else {
                    r = -1;
                }
                return r;
            });
        });
        Check.asOnHost(place -> {
            List<Account> l = new ArrayList<>();
            for (int i = 0; i < 40; i++) {
                l.add(place.put(i % 4, new Account(i)));
            }
            return List.of(
                    Situ.map(l, Account::sync), Situ.map(l, Object::toString), Situ.map(l, String::valueOf));
        });
    }

    public static void createsAndTasksBehindCallsOfTheJdk() {
        Runnable both = () -> {
            List<Account> made = Situ.map(BOXES, k -> Situ.devices().get(k % 4).create(Account.class, k));
            Check.equal(BOXES, Situ.map(made, account -> account.get(0)));
            Check.equal(BOXES, Situ.map(BOXES, k -> Situ.devices().get(k % 4).call(() -> k)));
        };
        both.run();
        Check.atMost(20, Check.cost(both).launches(), "launches");
    }

    public static void castsAndUnboxing() {
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(BOXES, k -> (String) a.obj(k));
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(BOXES, k -> {
                if (k == 5) {
                    return (Integer) a.obj(k);
                }
                return (String) a.obj(k);
            });
        });
        Check.asOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(new int[] {1, 2, 3, 4, 5}, k -> a.boxed(k));
        });
        Check.asOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(new int[] {1, 2, 3, 4, 5}, a::boxed);
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(INPUTS, k -> a.boxed(k));
        });
        Check.batchedAsOnHost(place -> {
            Map<Integer, Integer> m = new HashMap<>();
            for (int k : INPUTS) {
                m.put(k, -k);
            }
            Map<Integer, Integer> r = place.put(0, m);
            return Situ.map(INPUTS, k -> r.get(k));
        });
    }

    public static void usedResults() {
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(INPUTS, k -> a.has(k) ? 1 : 0);
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(INPUTS, k -> a.point(k).x());
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(BOXES, k -> new Account.Point(a.get(k), "k" + k));
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(INPUTS, k -> a.self().get(k));
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(INPUTS, k -> a.child(k).get(k));
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(INPUTS, k -> a.range(k % 5).size());
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1));
            return Situ.map(BOXES, k -> Math.max(a.get(k), 7) + "x");
        });
        Check.batchedAsOnHost(place -> {
            Account a = place.put(0, new Account(1)); return Situ.map(INPUTS, k -> { synchronized (a) { return a.get(k); }
    });
});
}

public static void aListOfTheHostInFrontOfAProxy() {
    Check.asOnHost(place -> {
        List<Integer> wrapped = Collections.unmodifiableList(place.put(0, new ArrayList<>(BOXES)));
        List<Account> accounts = List.of(place.put(1, new Account(1)), place.put(2, new Account(2)));
        return Situ.map(BOXES, k -> k < 100 ? wrapped.get(k) : accounts.get(wrapped.get(k - 1) % 2).boxed(k));
    });
}

public static void loopsOverDevices() {
    Check.batchedAsOnHost(place -> {
        List<Account> l = List.of(place.put(0, new Account(1)), place.put(1, new Account(2)));
        return Situ.map(INPUTS, k -> {
            int s = 0;
            for (Account a : l) {
                s += a.get(k);
            }
            return s;
        });
    });
    Check.batchedAsOnHost(place -> {
        List<Account> l = List.of(place.put(0, new Account(1)), place.put(1, new Account(2)));
        return Situ.map(INPUTS, k -> l.stream().mapToInt(a -> a.get(k)).sum());
    });
    Check.batchedAsOnHost(place -> {
        Account a = place.put(0, new Account(1));
        return Situ.map(new int[] {1, 2, 3}, k -> Situ.map(INPUTS, j -> a.get(j * k))[7]);
    });
}

public static void effectsHappenOnce() {
    Check.asOnHost(place -> {
        Account a = place.put(0, new Account(1));
        AtomicInteger c = new AtomicInteger();
        int[] r = Situ.map(INPUTS, k -> {
            c.incrementAndGet();
            return a.get(k) + 1;
        });
        return c + Arrays.toString(r);
    });
    Check.asOnHost(place -> {
        Account a = place.put(0, new Account(1));
        int[] c = {0};
        int[] r = Situ.map(INPUTS, k -> {
            int v = a.get(k);
            c[0] += v;
            return v;
        });
        return c[0] + Arrays.toString(r);
    });
    Check.asOnHost(place -> {
        Account a = place.put(0, new Account(1));
        int[] c = {0};
        Situ.map(INPUTS, k -> {
            try {
                return a.get(k);
            } finally {
                c[0]++;
            }
        });
        return c;
    });
    Check.asOnHost(place -> {
        Account a = place.put(0, new Account(1));
        int[] count = {0};
        IntUnaryOperator counting = x -> count[0]++;
        Situ.map(INPUTS, k -> IntStream.of(k).map(counting).sum() + a.get(k));
        return count;
    });
    Check.batchedAsOnHost(place -> {
        Account a = place.put(0, new Account(1));
        return Situ.map(INPUTS, k -> {
            a.inc(k);
            return k;
        })[3] + a.n;
    });
    Check.asOnHost(place -> {
        Map<Integer, Integer> r = place.put(0, new HashMap<>());
        return Situ.map(INPUTS, k -> r.merge(k % 5, 1, Integer::sum));
    });
}

public static void oneArrayWrittenOnTwoDevices() {
    Check.asOnHost(place -> {
        Account a = place.put(0, new Account(1));
        Account b = place.put(1, new Account(1));
        int[] s = {0};
        return List.of(Arrays.toString(Situ.map(INPUTS, k -> (k % 2 == 0 ? a : b).fill2(s, k))), s[0]);
    });
    Check.asOnHost(place -> {
        Account a = place.put(0, new Account(1));
        Account b = place.put(1, new Account(1));
        int[] s = {0};
        return List.of(Situ.map(List.of(a, b), x -> x.fill2(s, 1)), s[0]);
    });
}

public static void exceptionsComeInOrder() {
    Check.batchedAsOnHost(place -> {
        Account a = place.put(0, new Account(1));
        try {
            Situ.map(INPUTS, k -> {
                if (k == 50) {
                    throw new IllegalStateException("x");
                }
                return a.add(k);
            });
        } catch (IllegalStateException e) {
            return a.n;
        }
        return 0;
    });
    Check.asOnHost(place -> {
        Account a = place.put(0, new Account(1));
        return Situ.map(INPUTS, k -> 1 + a.div(k - 150) + 1 / (a.get(k) - 100));
    });
}

static final class Branch {
    final int offset;
    final Account account = new Account(5);

    Branch(int offset) {
        this.offset = offset;
    }
}

public static void aFinalFieldLeavesTheQueueAlone() {
    Check.batchedAsOnHost(place -> {
        Branch branch = place.put(0, new Branch(3));
        return Situ.map(INPUTS, k -> branch.account.add(k + branch.offset));
    });
}

public static void fieldsInABatch() {
    Check.asOnHost(place -> {
        Account a = place.put(0, new Account(1));
        return Situ.map(INPUTS, k -> a.n + k);
    });
    Check.asOnHost(place -> {
        Account a = new Account(1);
        a.next = new Account(5);
        Account r = place.put(0, a);
        return Situ.map(INPUTS, k -> r.next.get(k));
    });
    Check.asOnHost(place -> {
        Account a = place.put(0, new Account(1));
        Situ.batch(() -> {
            for (int k : INPUTS) {
                a.inc(k);
                if (k == 9) {
                    a.n = 0;
                }
            }
        });
        return a.n;
    });
}
}
