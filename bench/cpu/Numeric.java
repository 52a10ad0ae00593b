import java.util.Arrays;
import java.util.Random;

/** Workloads of loops over numbers and arrays. */
final class Numeric {
    private Numeric() {}

    private static double[][] matrix(Random random, int size) {
        double[][] rows = new double[size][size];
        for (double[] row : rows) {
            for (int column = 0; column < size; column++) {
                row[column] = random.nextDouble();
            }
        }
        return rows;
    }

    private static final class Body {
        private double x;
        private double y;
        private double speedX;
        private double speedY;

        void attract(Body other) {
            double distanceX = other.x - x;
            double distanceY = other.y - y;
            double square = distanceX * distanceX + distanceY * distanceY + 0.01;
            double pull = 1e-6 / (square * Math.sqrt(square));
            speedX += distanceX * pull;
            speedY += distanceY * pull;
            other.speedX -= distanceX * pull;
            other.speedY -= distanceY * pull;
        }
    }

    static long bodies(int count, int steps) {
        Random random = new Random(5);
        Body[] bodies = new Body[count];
        for (int i = 0; i < count; i++) {
            bodies[i] = new Body();
            bodies[i].x = random.nextDouble();
            bodies[i].y = random.nextDouble();
        }
        for (int step = 0; step < steps; step++) {
            for (int i = 0; i < count; i++) {
                for (int j = i + 1; j < count; j++) {
                    bodies[i].attract(bodies[j]);
                }
            }
            for (Body body : bodies) {
                body.x += body.speedX;
                body.y += body.speedY;
            }
        }
        return Double.doubleToLongBits(bodies[0].x);
    }

    static long mandelbrot(int size, int limit) {
        long steps = 0;
        for (int point = 0; point < size * size; point++) {
            double startReal = 2.0 * (point % size) / size - 1.5;
            double startImaginary = 2.0 * (point / size) / size - 1;
            double real = 0;
            double imaginary = 0;
            for (int step = 0; step < limit && real * real + imaginary * imaginary < 4; step++) {
                double next = real * real - imaginary * imaginary + startReal;
                imaginary = 2 * real * imaginary + startImaginary;
                real = next;
                steps++;
            }
        }
        return steps;
    }

    static long sieve(int limit, int repeats) {
        long primes = 0;
        for (int repeat = 0; repeat < repeats; repeat++) {
            boolean[] crossed = new boolean[limit];
            for (int number = 2; number < limit; number++) {
                if (!crossed[number]) {
                    primes++;
                    for (int multiple = 2 * number; multiple < limit; multiple += number) {
                        crossed[multiple] = true;
                    }
                }
            }
        }
        return primes;
    }

    static long matrixProduct(int size) {
        Random random = new Random(6);
        double[][] left = matrix(random, size);
        double[][] right = matrix(random, size);
        double[][] product = new double[size][size];
        for (int i = 0; i < size; i++) {
            for (int k = 0; k < size; k++) {
                for (int j = 0; j < size; j++) {
                    product[i][j] += left[i][k] * right[k][j];
                }
            }
        }
        return Arrays.deepHashCode(product);
    }

    static long relaxation(int size, int sweeps) {
        double[][] grid = matrix(new Random(7), size);
        for (int sweep = 0; sweep < sweeps; sweep++) {
            for (int i = 1; i < size - 1; i++) {
                for (int j = 1; j < size - 1; j++) {
                    grid[i][j] = 0.25 * (grid[i - 1][j] + grid[i + 1][j] + grid[i][j + 1] + grid[i][j - 1]);
                }
            }
        }
        return Arrays.deepHashCode(grid);
    }

    private static long place(int row, boolean[] columns, boolean[] rising, boolean[] falling) {
        int size = columns.length;
        long ways = row == size ? 1 : 0;
        for (int column = 0; row < size && column < size; column++) {
            if (!columns[column] && !rising[row + column] && !falling[row - column + size]) {
                columns[column] = rising[row + column] = falling[row - column + size] = true;
                ways += place(row + 1, columns, rising, falling);
                columns[column] = rising[row + column] = falling[row - column + size] = false;
            }
        }
        return ways;
    }

    static long queens(int size) {
        return place(0, new boolean[size], new boolean[2 * size], new boolean[2 * size]);
    }

    static long editDistance(int length) {
        Random random = new Random(8);
        byte[] from = new byte[length];
        byte[] to = new byte[length];
        random.nextBytes(from);
        random.nextBytes(to);
        int[] above = new int[length + 1];
        Arrays.setAll(above, column -> column);
        for (int i = 0; i < length; i++) {
            int[] row = new int[length + 1];
            row[0] = i + 1;
            for (int j = 0; j < length; j++) {
                row[j + 1] =
                        Math.min(above[j] + (from[i] == to[j] ? 0 : 1), Math.min(above[j + 1], row[j]) + 1);
            }
            above = row;
        }
        return above[length];
    }

    static long sortInts(int count) {
        Random random = new Random(9);
        int[] numbers = new int[count];
        Arrays.setAll(numbers, index -> random.nextInt());
        Arrays.sort(numbers);
        return Arrays.hashCode(numbers);
    }
}
