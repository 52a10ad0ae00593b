package programs;

import java.util.Arrays;

/** Loops that a DPU runs in strips without checks, which must end, leave and throw in the right round. */
public class Strips {
    private static final int LENGTH = 150;
    private static final int FORMS = 12;

    int[] edges = {-1, 0, 1, 5, 63, 64, 65, 131, 149, 150, 151};
    int[] from = new int[LENGTH];
    int[] to = new int[LENGTH];
    byte[] bytes = new byte[LENGTH];
    long[] longs = new long[LENGTH];

    public Strips() {
        for (int i = 0; i < LENGTH; i++) {
            from[i] = i * 7919 % 251 - 100;
        }
    }

    private static int rising(int[] from, int first, int end) {
        int sum = 0;
        int i = first;
        for (; i < end; i++) {
            sum += from[i] ^ i;
        }
        return sum + i;
    }

    private static int falling(int[] to, int[] from, int first, int last) {
        for (int i = first; i >= last; i--) {
            to[i] += from[i - 1];
        }
        return 0;
    }

    private static int untilEqual(byte[] bytes, int first, int end) {
        for (int i = first; i != end; i += 3) {
            bytes[i]++;
        }
        return 0;
    }

    private static int crossing(long[] longs, int[] from, int first, int last) {
        for (int i = first; i <= last; i += 2) {
            longs[last - i] += from[i];
        }
        return 0;
    }

    private static int search(int[] from, int first, int wanted) {
        int i = first;
        while (from[i] != wanted) {
            i++;
        }
        return i;
    }

    private static int storeThenLeave(int[] to, int[] from, int first, int limit) {
        for (int i = first; i < to.length; i++) {
            to[i]++;
            if (from[i] > limit) {
                return i;
            }
        }
        return -1;
    }

    private static int untilWrapped(int[] to, int first, int distance) {
        int i = first;
        for (int counter = Integer.MAX_VALUE - distance; counter > 0; counter++) {
            to[i++] ^= counter;
        }
        return i;
    }

    private static int twoBounds(int[] to, int[] from, int end, int other) {
        int most = 0;
        for (int i = 0; i < end && 2 * i <= other; i++) {
            most = Math.max(most, from[i]);
            to[2 * i] += most;
        }
        return most;
    }

    private static int someStores(int[] to, int[] from, int first, int end) {
        for (int i = first; i < end; i++) {
            if (from[i] > 0) {
                to[i + 1] += to[i];
            }
        }
        return 0;
    }

    private static int sometimesAgain(int[] to, int[] from, int first, int end) {
        int sum = 0;
        for (int i = first; i < end; i++) {
            to[i] += from[i];
            if (i > first + 3) {
                sum += from[i];
            }
        }
        return sum;
    }

    private static int steadyElement(int[] to, int[] from, int chosen, int end) {
        int sum = 0;
        for (int round = 0; round < end; round += 50) {
            for (int i = 0; i < end; i++) {
                sum += from[i] ^ to[chosen];
            }
            to[round] += sum;
        }
        return sum;
    }

    private int run(int form, int first, int second) {
        return switch (form) {
            case 0 -> rising(from, first, second);
            case 1 -> falling(to, from, first, second);
            case 2 -> falling(to, to, first, second);
            case 3 -> untilEqual(bytes, first, second);
            case 4 -> crossing(longs, from, first, second);
            case 5 -> search(from, first, second);
            case 6 -> storeThenLeave(to, from, first, second);
            case 7 -> untilWrapped(to, first, second);
            case 8 -> twoBounds(to, from, first, second);
            case 9 -> sometimesAgain(to, from, first, second);
            case 10 -> steadyElement(to, from, first, second);
            default -> someStores(to, from, first, second);
        };
    }

    public Object everyFormBetweenEveryTwoEdges() {
        int[][] results = new int[FORMS][edges.length * edges.length + 1];
        for (int form = 0; form < FORMS; form++) {
            int count = 0;
            for (int first : edges) {
                for (int second : edges) {
                    try {
                        results[form][count] = run(form, first, second);
                    } catch (ArrayIndexOutOfBoundsException failure) {
                        results[form][count] = failure.getMessage().hashCode();
                    }
                    count++;
                }
            }
            results[form][count] = Arrays.hashCode(to) + Arrays.hashCode(bytes) + Arrays.hashCode(longs);
        }
        return results;
    }
}
