import harness.Check;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import situ.Situ;

/** In a batch or a map, an exception reaches the handler that it reaches on the host. */
final class Catches {
    static class Purse implements AutoCloseable {
        int balance;

        void deposit(int amount) {
            if (amount < 0) {
                throw new IllegalArgumentException("amount " + amount);
            }
            balance = 3 * balance + amount;
        }

        void parse(String text) {
            try {
                deposit(Integer.parseInt(text));
            } catch (NumberFormatException ignored) {
                balance++;
            }
        }

        int balance() {
            return balance;
        }

        @Override
        public void close() {
            deposit(-9);
        }
    }

    interface Body {
        void run(Purse purse, List<Object> log);
    }

    static Purse forLate;

    static final class Late {
        static final int BALANCE = forLate.balance();

        private Late() {}
    }

    private static final int[] AMOUNTS = {-1, 1, -2, 2};

    private Catches() {}

    private static void inBatch(Body body) {
        Check.asOnHost(place -> {
            Purse purse = place.put(0, new Purse());
            List<Object> log = new ArrayList<>();
            try {
                Situ.batch(() -> body.run(purse, log));
            } catch (IllegalArgumentException left) {
                log.add("left with " + left.getMessage());
            }
            return List.of(log, purse.balance);
        });
    }

    private static void attempt(Runnable action, List<Object> log) {
        try {
            action.run();
        } catch (IllegalArgumentException caught) {
            log.add(caught.getMessage());
        }
    }

    public static void aCatchAtAnyDepth() {
        inBatch((purse, log) -> {
            for (int amount : AMOUNTS) {
                purse.deposit(5);
                attempt(() -> purse.deposit(amount), log);
            }
        });
        inBatch((purse, log) -> {
            IntConsumer deposit = purse::deposit;
            try {
                IntStream.of(1, 2, -3, 4).forEach(deposit);
            } catch (IllegalArgumentException caught) {
                log.add(caught.getMessage());
            }
            deposit.accept(6);
        });
    }

    public static void aFinallyAndAResource() {
        inBatch((purse, log) -> {
            try {
                purse.deposit(-1);
                log.add("not reached");
            } finally {
                purse.deposit(2);
            }
        });
        inBatch((purse, log) -> {
            try (Purse open = purse) {
                open.deposit(-1);
            } catch (IllegalArgumentException caught) {
                log.add(caught.getMessage() + caught.getSuppressed().length);
            }
            purse.deposit(1);
        });
    }

    public static void aLaterCatchDoesNotGetIt() {
        inBatch((purse, log) -> {
            purse.deposit(-1);
            attempt(() -> purse.deposit(7), log);
        });
        inBatch((purse, log) -> {
            purse.deposit(-1);
            attempt(() -> Situ.batch(() -> purse.deposit(7)), log);
        });
        inBatch((purse, log) -> {
            purse.deposit(-1);
            try {
                purse.balance();
            } catch (Throwable caught) {
                log.add(caught);
            }
            purse.deposit(7);
        });
    }

    public static void aCatchInAMap() {
        Check.asOnHost(place -> {
            Purse purse = place.put(0, new Purse());
            List<Object> log = new ArrayList<>();
            int[] balances = Situ.map(AMOUNTS, amount -> {
                attempt(() -> purse.deposit(amount), log);
                return purse.balance();
            });
            return new Object[] {log, balances};
        });
    }

    @SuppressWarnings("finally")
    public static void aFinallyInAReplayedFunction() {
        Check.batchedAsOnHost(place -> {
            Purse purse = place.put(0, new Purse());
            purse.deposit(5);
            return Situ.map(IntStream.range(0, 100).toArray(), k -> {
                int sum = k;
                try {
                    try {
                        sum += purse.balance();
                    } finally {
                        sum += purse.balance();
                    }
                } catch (RuntimeException unexpected) {
                    sum = -1;
                } finally {
                    return sum;
                }
            });
        });
    }

    public static void anInitialiserIsNotAbandoned() {
        forLate = Check.device(0).create(Purse.class);
        forLate.deposit(4);
        Check.equal(new int[] {5, 10, 7},
                Situ.map(new int[] {1, 2, 3}, k -> forLate.balance() + k + (k == 2 ? Late.BALANCE : 0)));
    }

    public static void callsOutsideEveryTryAreQueued() {
        Check.batchedAsOnHost(place -> {
            Purse purse = place.put(0, new Purse());
            Situ.batch(() -> {
                for (int i = 0; i < 300; i++) {
                    purse.deposit(i);
                    purse.parse(i % 2 == 0 ? "7" : "seven");
                    try {
                        if (i % 100 == 0) {
                            purse.deposit(-1);
                        }
                    } catch (IllegalArgumentException caught) {
                        purse.deposit(2);
                    }
                }
            });
            return purse.balance;
        });
    }
}
