import situ.DoubleArray;
import situ.IntArray;

/** Other ways in which programs write their nests. */
final class Spellings {
    private static final int N = 1003;
    private static final int TILE = 64;
    private static int changesSeen;

    private Spellings() {}

    private static final class Gamma {
        static final int[] TABLE = new int[100];

        static {
            for (int i = 0; i < TABLE.length; i++) {
                TABLE[i] = (int) Math.pow(i, 0.8);
            }
        }

        static int of(int value) {
            return TABLE[value];
        }
    }

    private static final class Witness {
        static int weight = ++changesSeen;
    }

    private static final class Finder {
        boolean found;

        /** It needs a smaller operand stack than an offer does. */
        void look(IntArray a) {
            for (int i = 0; i < N; i++) {
                if (a.get(i) > 98) {
                    found = true;
                }
            }
        }
    }

    static void tiles(Data data) {
        IntArray a = data.ints(0, 99, N);
        IntArray b = data.ints(0, 0, N);
        for (int first = 0; first < N; first += TILE) {
            for (int i = first; i < Math.min(first + TILE, N); i++) {
                b.set(i, a.get(i) * 2);
            }
            int length = N - first < TILE ? N - first : TILE;
            for (int i = 0; i < length; i++) {
                a.set(first + i, b.get(first + i) + i);
            }
        }
    }

    static void overlappingTilesPastTheEnd(Data data) {
        IntArray a = data.ints(0, 99, N);
        for (int first = 0; first < N; first += TILE) {
            for (int i = first; i <= Math.min(first + TILE, N); i++) {
                a.set(i, a.get(i) * 3 + first);
            }
        }
    }

    static void arraysOfArrays(Data data) {
        IntArray[] grids = {data.ints(0, 99, N), data.ints(0, 9, N)};
        for (int step = 0; step < 3; step++) {
            for (int i = 1; i < grids[0].length() - 1; i++) {
                int older = step > 1 && i > 700 ? grids[step].get(i) : 0;
                grids[(step + 1) % 2].set(i, grids[step % 2].get(i - 1) + older);
            }
        }
    }

    static double squaresFromTable(Data data) {
        IntArray a = data.ints(0, 99, N);
        double sum = 0;
        for (int i = 0; i < N; i++) {
            sum += Math.pow(Gamma.of(a.get(i)) - 0.1, 2);
        }
        return sum;
    }

    static int noNestForInitializerWithEffects(Data data) {
        IntArray a = data.ints(0, 99, N);
        int sum = 0;
        for (int i = 0; i < N; i++) {
            sum += a.get(i) < 0 ? Witness.weight : 1;
        }
        return sum + changesSeen;
    }

    static boolean flag(Data data) {
        Finder finder = new Finder();
        finder.look(data.ints(0, 99, N));
        return finder.found;
    }

    static void scaledInPlace(Data data) {
        IntArray a = data.ints(1, 99, 40, 3);
        a.copyFrom(90, new int[3]);
        for (int i = 0; i < 40; i++) {
            int most = 0;
            for (int j = 0; j < 3; j++) {
                most = Math.max(most, a.get(i, j));
            }
            for (int j = 0; j < 3; j++) {
                a.set(i, j, (a.get(i, j) + 1) * 255 / most);
            }
        }
    }

    static int filterThatWatchesItsOutput(Data data) {
        IntArray a = data.ints(0, 99, N);
        int[] chosen = data.hostInts(5, 5, N);
        int count = 0;
        for (int i = 0; i < N; i++) {
            if (chosen[300] != 5) {
                break;
            }
            if (a.get(i) > 50) {
                chosen[count++] = a.get(i);
            }
        }
        return count;
    }

    static double consumers(Data data) {
        DoubleArray a = data.doubles(0, 99, N);
        double[] doubled = new double[N];
        double[] halved = new double[N];
        for (int i = 0; i < N; i++) {
            doubled[i] = a.get(i) * 2;
            halved[i] = a.get(i) / 2;
        }
        double sum = 0;
        for (double each : doubled) {
            sum += each;
        }
        for (int i = 0;; i++) {
            if (i < N) {
                sum += halved[i];
            } else {
                return sum + halved[5];
            }
        }
    }

    static int doWhile(Data data) {
        IntArray a = data.ints(0, 99, N);
        int i = 0;
        do {
            a.set(i, a.get(i) * 2 + i);
            i++;
        } while (i < N);
        return i;
    }

    static int doWhilePastTheEnd(Data data) {
        IntArray a = data.ints(0, 99, N);
        int i = 5;
        do {
            a.set(i, i);
        } while (++i <= N);
        return i;
    }

    static int flagBeforeTheBound(Data data) {
        IntArray a = data.ints(0, 999, N);
        boolean found = false;
        int i = 0;
        for (; !found && i < N; i++) {
            found = a.get(i) > 990;
        }
        return i;
    }

    static void twoBounds(Data data) {
        IntArray a = data.ints(0, 99, N);
        for (int first = 0; first < N; first += TILE) {
            for (int i = first; i < N && i < first + TILE; i++) {
                a.set(i, a.get(i) + first);
            }
        }
    }

    static int runningSubscript(Data data) {
        IntArray a = data.ints(0, 99, 59, 17);
        IntArray flat = data.ints(0, 0, N);
        int next = 0;
        for (int i = 0; i < 59; i++) {
            for (int j = 0; j < 17; j++) {
                flat.set(next++, a.get(i, j));
            }
        }
        return next;
    }

    static long countersOfEmptyAndTriangularLoops(Data data) {
        IntArray a = data.ints(0, 99, 40, 40);
        long steps = 0;
        int next = 0;
        for (int i = 0; i < 40; i++) {
            for (int j = 20; j < i; j++) {
                steps += 3_000_000_000L;
                a.set(i, j, next);
                next -= i;
            }
        }
        return steps + next;
    }
}
