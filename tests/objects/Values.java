import harness.Check;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import situ.Situ;
import situ.SituException;

/** What crosses by value, what stays, and fields of proxies. */
final class Values {
    enum Colour {
        RED,
        GREEN {
            @Override
            int weight() {
                return 5;
            }
        };

        int weight() {
            return 1;
        }
    }

    record Pair(Object first, long second) {}

    static final class Fields {
        boolean flag;
        byte small;
        char letter;
        short half;
        long wide;
        float single;
        double real;

        double mix(boolean z, byte b, char c, short s, int i, long j, float f, double d) {
            flag = z;
            small = b;
            letter = c;
            half = s;
            wide = j;
            single = f;
            return d + i;
        }

        long sum() {
            return (flag ? 1 : 0) + small + letter + half + wide;
        }

        byte small() {
            return small;
        }
    }

    private Values() {}

    public static void valuesComeBackEqual() {
        Cell cell = Check.device(0).create(Cell.class, 1);
        Object[] values = {null, true, (byte) -3, '\u20ac', (short) -300, Integer.MIN_VALUE, Long.MAX_VALUE,
                -0.0f, Double.NaN, "", "latin \u00ff", "wide \ud83d\ude00\u0000", Colour.GREEN, String.class,
                int.class, int[][].class, new Pair(new Pair("inner", 1), -2), Optional.of("some")};
        for (Object value : values) {
            Check.equal(value, cell.echo(value));
        }
        Check.equal(values, cell.echo(values.clone()));
        Colour colour = Colour.GREEN;
        Check.equal(5, Check.device(1).call(() -> colour == Colour.GREEN ? colour.weight() : 0));
    }

    public static void primitivesKeepTheirBits() {
        Fields fields = Check.device(0).create(Fields.class);
        Check.equal(7.5, fields.mix(true, (byte) -1, '\uffff', (short) -2, 7, 1L << 40, -1.5f, 0.5));
        Check.equal(List.of(true, (byte) -1, '\uffff', (short) -2, 1L << 40, -1.5f),
                List.of(fields.flag, fields.small, fields.letter, fields.half, fields.wide, fields.single));
        fields.small = -100;
        fields.flag = false;
        fields.wide = -5;
        fields.real = -0.0;
        Check.equal(-100L + 0xffff - 2 - 5, fields.sum());
        Check.equal((byte) -100, fields.small());
        Check.equal(-0.0, fields.real);
    }

    public static void oneProxyForEachObject() {
        Cell cell = Check.device(2).create(Cell.class, 1);
        Cell next = cell.grow();
        Check.that(cell.echo(cell) == cell && cell.next == next);
        Check.equal(Optional.of(Check.device(2)), Situ.deviceOf(next));
        next.next = cell;
        next.held = "text";
        Check.equal("text1", Check.device(2).call(() -> next.next.describe((String) next.held)));
        Check.that(((Pair) cell.echo(new Pair(next, 0))).first() == next);
    }

    public static void lambdasCrossBothWays() {
        Cell cell = Check.device(0).create(Cell.class, 6);
        int factor = cell.add(1);
        Check.equal(49, cell.apply(x -> x * factor));
        IntUnaryOperator made = Check.device(0).call(() -> x -> x + factor + cell.add(0));
        Check.equal(15, made.applyAsInt(1));
    }

    public static void writtenArraysAreCopiedBack() {
        int[] row = {1, 2, 3};
        int[][] rows = {row, null, row};
        Object result = Check.device(0).call(() -> {
            rows[0][1] = rows[0] == rows[2] ? 20 : -1;
            rows[1] = new int[] {9};
            return rows[2];
        });
        Check.equal(new int[][] {{1, 20, 3}, {9}, {1, 20, 3}}, rows);
        Check.that(result == row && rows[0] == row);
        Check.fails(ArrayIndexOutOfBoundsException.class, () -> Check.device(0).call(() -> row[row[0] = 7]));
        Check.equal(7, row[0]);
    }

    public static void collectionsWorkThroughTheirInterfaces() {
        @SuppressWarnings("unchecked") List<String> list = Check.device(1).create(ArrayList.class);
        list.add("a");
        list.add("b");
        StringBuilder joined = new StringBuilder();
        for (String item : list) {
            joined.append(item);
        }
        Check.equal("ab", joined.toString());
    }

    public static void printingKeepsItsOrder() {
        Check.equal("1\n2\n3\n", Check.printedBy(() -> {
            System.out.println(1);
            Check.device(0).call(() -> {
                System.out.println(2);
                return null;
            });
            System.out.println(3);
        }));
    }

    public static void whatCannotCrossIsNamed() {
        Cell cell = Check.device(0).create(Cell.class, 1);
        Cell elsewhere = Check.device(1).create(Cell.class, 2);
        Check.fails(SituException.class, () -> cell.hold(elsewhere), "Cell.hold", "another device, device 1");
        Check.fails(SituException.class, () -> cell.next = elsewhere, "Cell.next", "another device");
        Check.fails(SituException.class, () -> cell.hold(new Cell(3)), "a Cell cannot cross", "copyOf");
        Check.fails(SituException.class, () -> cell.hold(new Pair(new Object(), 0)), "held by a Values$Pair");
        Check.equal(null, cell.held());
    }
}
