package programs;

/** Fields, constructors, dispatch, casts and graphs of objects. */
public class Instances {
    interface Shape {
        int area();

        default int twice() {
            return 2 * area() + offset();
        }

        private int offset() {
            return 1;
        }
    }

    abstract static class Base implements Shape {
        int side = 3;

        int scaled(int factor) {
            return side * factor;
        }
    }

    static class Square extends Base {
        @Override
        public int area() {
            return side * side;
        }
    }

    static class Cube extends Square {
        int side = 100;

        @Override
        public int area() {
            return 6 * super.area() + side;
        }

        @Override
        int scaled(int factor) {
            return super.scaled(factor) + 1;
        }

        @Override
        public int twice() {
            return -super.twice();
        }
    }

    static final class Mixed implements Cloneable {
        byte small;
        long wide;
        boolean flag;
        Mixed next;
        char letter;
        double real;
        short half;
        float single;

        Mixed copy() throws CloneNotSupportedException {
            return (Mixed) clone();
        }
    }

    class Inner {
        int get() {
            return count++;
        }
    }

    int count = 7;
    Shape[] shapes = {new Square(), new Cube(), () -> 5};

    public Object dispatch() {
        Base base = (Base) shapes[1];
        return new int[] {shapes[0].area(), shapes[1].area(), shapes[2].area(), shapes[0].twice(),
                shapes[1].twice(), shapes[2].twice(), base.scaled(count), base.side, ((Cube) base).side};
    }

    public Object typeTests() {
        Object[] things = {shapes[0], shapes[1], shapes[2], shapes, new Cube[1][1], new int[0], "text", null};
        boolean[][] results = new boolean[things.length][];
        for (int i = 0; i < things.length; i++) {
            Object thing = things[i];
            results[i] = new boolean[] {thing instanceof Shape, thing instanceof Square,
                    thing instanceof Cube, thing instanceof Object[], thing instanceof Shape[][],
                    thing instanceof int[], thing instanceof Cloneable, thing instanceof Comparable};
        }
        return results;
    }

    public Object fieldsOfEveryWidth() throws CloneNotSupportedException {
        Mixed first = new Mixed();
        first.wide = -count;
        first.small = (byte) (count * 30);
        first.letter = (char) -count;
        first.half = (short) -count;
        first.flag = true;
        first.real = count / 2.0;
        first.single = count / 4f;
        first.next = first;
        Mixed second = first.copy();
        second.next.small++;
        return new Object[] {first.small, second.small, second.wide, second.flag, (int) second.letter,
                second.half, second.real, second.single, second.next == first};
    }

    public long listReversedInPlace() {
        Mixed head = null;
        for (int i = 0; i < count * 10; i++) {
            Mixed node = new Mixed();
            node.wide = i;
            node.next = head;
            head = node;
        }
        Mixed reversed = null;
        while (head != null) {
            Mixed rest = head.next;
            head.next = reversed;
            reversed = head;
            head = rest;
        }
        long digest = 0;
        for (; reversed != null; reversed = reversed.next) {
            digest = digest * 31 + reversed.wide;
        }
        return digest;
    }

    public int innerClass() {
        Inner inner = new Inner();
        return inner.get() * 100 + inner.get() + count;
    }

    public boolean identityHashIsStable() {
        Object object = new Object();
        int hash = object.hashCode();
        return hash == System.identityHashCode(object) && object.equals(object) && !object.equals(shapes);
    }

    public Object classObjects() {
        return new Object[] {shapes[0].getClass(), shapes[1].getClass() == Cube.class,
                shapes.getClass().getName(), Shape.class.isInstance(shapes[2])};
    }

    public double manyArguments() {
        return mix(count, 2L << 40, 3.5f, 4.25, (byte) -5, 'x', -7L, shapes[0], count + 1, 10.5, -count);
    }

    private double mix(
            int a, long b, float c, double d, byte e, char f, long g, Shape h, int i, double j, long k) {
        return a == 0 ? b + c * d - e * f + g * h.area() + i * j + k
                      : mix(a - 1, k, c, j, e, f, b, h, i + a, d, g);
    }

    public Object failedCast() {
        return (Cube) shapes[0];
    }
}
