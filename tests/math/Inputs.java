import java.util.SplittableRandom;

/**
 * Operands for Math. They start with all pairs of special numbers, as far as a third of them allows. The rest
 * are random, of any size, and often beside a point where an algorithm changes its course.
 */
record Inputs(double[] xs, double[] ys, double[] zs) {
    private static final double[] SPECIAL = {Double.NaN, 0, Double.POSITIVE_INFINITY, 1, 0.5, 2, 3,
            Double.MIN_VALUE, Double.MAX_VALUE, Double.MIN_NORMAL, 1.5, 2.5, 10, Math.PI, Math.PI / 2, 1e22,
            1024, 1074, 1075, 0x1p31, 0x1p52 + 1, 0x1p53, 0x1p63, 1 + 0x1p-52, 1 - 0x1p-53, 0.5 - 0x1p-54,
            709.782712893384, 745.1332191019411, 710.4758600739439, 0x1.6ac5b262ca1ffp849};
    private static final double[] BORDERS = {1, 0.5, 0.25, 2, 22, 0x1p-20, 0x1p-27, 0x1p-28, 0x1p-29, 0x1p-54,
            0x1p-55, 0x1p53, 0x1p66, 0x1p31, 0x1p500, 0x1p-500, 0x1p-1022, 0x1.62e43p-2, 0x1.0a2b2p0,
            0x1.3687ap5, 0x1.62e42p9, 709.782712893384, 745.1332191019411, 710.4758600739439, 0x1.921fcp-1,
            0x1.2d97cp1, 0x1.921fcp20, 0x1.33333p-2, 0x1.90001p-1, 0x1.59428p-1, 0x1.f3333p-1, 0.4375, 0.6875,
            1.1875, 2.4375, 0x1.6a09cp0, 0x1.6a09ep0, 0x1.6147ap0, 0x1.6b852p0, 0x1.2bec4p-2, 0x1.a827ap-2,
            0x1.3988fp0, 0x1.bb67ap0};

    static Inputs of(int count) {
        SplittableRandom random = new SplittableRandom(count);
        Inputs made = new Inputs(new double[count], new double[count], new double[count]);
        int specials = 2 * SPECIAL.length;
        for (int i = 0; i < count; i++) {
            boolean isSpecial = i < specials * specials && i < count / 3 + specials;
            made.xs[i] = isSpecial ? special(i) : any(random);
            made.ys[i] = isSpecial ? special(i + i / specials * 7) : partner(made.xs[i], random);
            made.zs[i] =
                    isSpecial ? special(random.nextInt(specials)) : partner(made.xs[i] * made.ys[i], random);
        }
        return made;
    }

    private static double special(int number) {
        return SPECIAL[number / 2 % SPECIAL.length] * (number % 2 == 0 ? 1 : -1);
    }

    /** Often of a like size, or a power that takes the other to the ends of the range. */
    private static double partner(double other, SplittableRandom random) {
        return switch (random.nextInt(5)) {
            case 0 ->
                Math.scalb(other * random.nextDouble(-1, 1), random.nextInt(-64, 64) >> random.nextInt(7));
            case 1 -> random.nextDouble(-760, 720) / StrictMath.log(Math.abs(other));
            default -> any(random);
        };
    }

    private static double any(SplittableRandom random) {
        double size = switch (random.nextInt(11)) {
            case 0 -> Double.longBitsToDouble(random.nextLong() >>> 1);
            case 1 -> Double.longBitsToDouble(random.nextLong() >>> random.nextInt(10, 64));
            case 2 -> random.nextDouble();
            case 3 -> random.nextDouble(50);
            case 4 -> random.nextDouble(760);
            case 5 -> Math.scalb(random.nextDouble(), random.nextInt(-64, 64));
            case 6 -> random.nextInt(200) / 4.0;
            case 7 -> beside(random.nextInt(1, 2 << random.nextInt(24)) * (Math.PI / 2), random);
            case 8 -> beside(Math.scalb(1.0, random.nextInt(-3, 60)), random) - random.nextInt(2);
            default -> beside(BORDERS[random.nextInt(BORDERS.length)], random);
        };
        return random.nextBoolean() ? size : -size;
    }

    private static double beside(double point, SplittableRandom random) {
        long steps = random.nextLong() >> random.nextInt(26, 64);
        return Double.longBitsToDouble(Double.doubleToRawLongBits(point) + steps);
    }
}
