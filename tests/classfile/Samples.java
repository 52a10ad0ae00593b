/** Classes for the tests of src/bytecode/classfile. */
final class Samples {
    private Samples() {}

    static class Mixed {
        byte flag;
        Object first;
        long wide;
        short half;
        Object second;
        int word;
    }

    static class Wider extends Mixed {
        byte more;
    }

    interface Named {
        int[] TABLE = {1};

        default int name() {
            return 1;
        }
    }

    interface Renamed extends Named {
        @Override
        default int name() {
            return 2;
        }
    }

    static class Base implements Named {
        int size() {
            return 1;
        }
    }

    static class Derived extends Base implements Renamed {
        @Override
        int size() {
            return super.size() + 1;
        }
    }

    record Point(int x, double y, String label) {}

    static int unpack(long unused, Mixed[] items, int index) {
        return items[index].word;
    }

    static String varied(int key, long[][] rows) {
        long total = 1L << 40;
        try {
            for (long[] row : rows) {
                total += row[key] + 1000;
                key += 1000;
            }
        } catch (IllegalStateException failure) {
            total = new int[2][3].length;
        }
        switch (key) {
            case 1, 2, 3 -> total++;
            default -> total--;
        }
        switch (key) {
            case -70_000, 70_000 -> total *= 2;
            default -> total /= 2;
        }
        Runnable action = () -> rows.clone();
        return "total " + total + action + '\1';
    }
}
