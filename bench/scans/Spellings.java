import situ.FloatArray;

/** The scans, each in the ways that a user might write it. The names are those of numpy_scans.py. */
final class Spellings {
    private static final float THRESHOLD = 290;

    private Spellings() {}

    static double[] summaryFlat(FloatArray a) {
        double sum = 0;
        float min = Float.POSITIVE_INFINITY;
        float max = Float.NEGATIVE_INFINITY;
        for (long i = 0; i < a.length(); i++) {
            float v = a.get(i);
            sum += v;
            min = Math.min(min, v);
            max = Math.max(max, v);
        }
        return new double[] {sum, min, max};
    }

    static double[] summaryNestedIfs(FloatArray a) {
        double sum = 0;
        double min = Double.MAX_VALUE;
        double max = -Double.MAX_VALUE;
        for (int t = 0; t < a.dim(0); t++) {
            for (int y = 0; y < a.dim(1); y++) {
                for (int x = 0; x < a.dim(2); x++) {
                    double v = a.get(t, y, x);
                    sum += v;
                    if (v < min) {
                        min = v;
                    }
                    if (v > max) {
                        max = v;
                    }
                }
            }
        }
        return new double[] {sum, min, max};
    }

    static double[] summarySkippingNaN(FloatArray a) {
        double sum = 0;
        long count = 0;
        float min = Float.POSITIVE_INFINITY;
        float max = Float.NEGATIVE_INFINITY;
        for (int t = 0; t < a.dim(0); t++) {
            for (int y = 0; y < a.dim(1); y++) {
                for (int x = 0; x < a.dim(2); x++) {
                    float v = a.get(t, y, x);
                    if (Float.isNaN(v)) {
                        continue;
                    }
                    sum += v;
                    count++;
                    min = Math.min(min, v);
                    max = Math.max(max, v);
                }
            }
        }
        return new double[] {sum, min, max, count};
    }

    static double[] summaryFlatInFloats(FloatArray a) {
        float sum = 0;
        float min = Float.POSITIVE_INFINITY;
        float max = Float.NEGATIVE_INFINITY;
        for (int i = 0; i < a.length(); i++) {
            float v = a.get(i);
            sum += v;
            min = v < min ? v : min;
            max = v > max ? v : max;
        }
        return new double[] {sum, min, max};
    }

    static double[] summaryElseIf(FloatArray a) {
        double sum = 0;
        float min = a.get(0);
        float max = min;
        for (int i = 0; i < a.length(); i++) {
            sum += a.get(i);
            if (a.get(i) < min) {
                min = a.get(i);
            } else if (a.get(i) > max) {
                max = a.get(i);
            }
        }
        return new double[] {sum, min, max};
    }

    static double[] summaryByRows(FloatArray a) {
        double sum = 0;
        float min = Float.POSITIVE_INFINITY;
        float max = Float.NEGATIVE_INFINITY;
        for (int t = 0; t < a.dim(0); t++) {
            for (int y = 0; y < a.dim(1); y++) {
                double row = 0;
                for (int x = 0; x < a.dim(2); x++) {
                    float v = a.get(t, y, x);
                    row += v;
                    min = Math.min(min, v);
                    max = Math.max(max, v);
                }
                sum += row;
            }
        }
        return new double[] {sum, min, max};
    }

    static double[] summaryOfEachDay(FloatArray a) {
        double[] sums = new double[a.dim(0)];
        float[] mins = new float[a.dim(0)];
        float[] maxes = new float[a.dim(0)];
        for (int t = 0; t < a.dim(0); t++) {
            mins[t] = Float.POSITIVE_INFINITY;
            maxes[t] = Float.NEGATIVE_INFINITY;
            for (int y = 0; y < a.dim(1); y++) {
                for (int x = 0; x < a.dim(2); x++) {
                    float v = a.get(t, y, x);
                    sums[t] += v;
                    mins[t] = Math.min(mins[t], v);
                    maxes[t] = Math.max(maxes[t], v);
                }
            }
        }
        return new double[] {sums[0], mins[0], maxes[0]};
    }

    static double[] summaryInThreeLoops(FloatArray a) {
        double sum = 0;
        for (int i = 0; i < a.length(); i++) {
            sum += a.get(i);
        }
        float min = Float.POSITIVE_INFINITY;
        for (int i = 0; i < a.length(); i++) {
            min = Math.min(min, a.get(i));
        }
        float max = Float.NEGATIVE_INFINITY;
        for (int i = 0; i < a.length(); i++) {
            max = Math.max(max, a.get(i));
        }
        return new double[] {sum, min, max};
    }

    static double[] countOfEachDay(FloatArray a) {
        int[] counts = new int[a.dim(0)];
        for (int t = 0; t < a.dim(0); t++) {
            for (int y = 0; y < a.dim(1); y++) {
                for (int x = 0; x < a.dim(2); x++) {
                    if (a.get(t, y, x) > THRESHOLD) {
                        counts[t]++;
                    }
                }
            }
        }
        return new double[] {counts[0], counts[1]};
    }

    static double[] countFlat(FloatArray a) {
        long count = 0;
        for (long i = 0; i < a.length(); i++) {
            if (a.get(i) > THRESHOLD) {
                count++;
            }
        }
        return new double[] {count};
    }

    static double[] countNested(FloatArray a) {
        long count = 0;
        for (int t = 0; t < a.dim(0); t++) {
            for (int y = 0; y < a.dim(1); y++) {
                for (int x = 0; x < a.dim(2); x++) {
                    float v = a.get(t, y, x);
                    if (!Float.isNaN(v) && v > 290.1) {
                        count++;
                    }
                }
            }
        }
        return new double[] {count};
    }

    static double[] meanInRows(FloatArray a) {
        double[][] sums = new double[a.dim(1)][a.dim(2)];
        for (int t = 0; t < a.dim(0); t++) {
            for (int y = 0; y < a.dim(1); y++) {
                for (int x = 0; x < a.dim(2); x++) {
                    sums[y][x] += a.get(t, y, x);
                }
            }
        }
        return divided(a.dim(0), sums);
    }

    static double[] meanFlat(FloatArray a) {
        int cells = a.dim(1);
        double[] sums = new double[cells];
        for (int t = 0; t < a.dim(0); t++) {
            for (int cell = 0; cell < cells; cell++) {
                sums[cell] += a.get(t, cell);
            }
        }
        return divided(a.dim(0), sums);
    }

    static double[] meanInFloats(FloatArray a) {
        float[][] sums = new float[a.dim(1)][a.dim(2)];
        for (int t = 0; t < a.dim(0); t++) {
            for (int y = 0; y < a.dim(1); y++) {
                for (int x = 0; x < a.dim(2); x++) {
                    sums[y][x] += a.get(t, y, x);
                }
            }
        }
        double[] means = new double[a.dim(2)];
        for (int x = 0; x < means.length; x++) {
            means[x] = sums[0][x] / a.dim(0);
        }
        return means;
    }

    static double[] meanSkippingNaN(FloatArray a) {
        double[][] sums = new double[a.dim(1)][a.dim(2)];
        int[][] counts = new int[a.dim(1)][a.dim(2)];
        for (int t = 0; t < a.dim(0); t++) {
            for (int y = 0; y < a.dim(1); y++) {
                for (int x = 0; x < a.dim(2); x++) {
                    float v = a.get(t, y, x);
                    if (!Float.isNaN(v)) {
                        sums[y][x] += v;
                        counts[y][x]++;
                    }
                }
            }
        }
        return divided(counts[0][0], sums);
    }

    static double[] meanDownColumns(FloatArray a) {
        double[][] sums = new double[a.dim(1)][a.dim(2)];
        for (int y = 0; y < a.dim(1); y++) {
            for (int x = 0; x < a.dim(2); x++) {
                double sum = 0;
                for (int t = 0; t < a.dim(0); t++) {
                    sum += a.get(t, y, x);
                }
                sums[y][x] = sum;
            }
        }
        return divided(a.dim(0), sums);
    }

    static double[] meanRowByRow(FloatArray a) {
        double[][] sums = new double[a.dim(1)][a.dim(2)];
        for (int y = 0; y < a.dim(1); y++) {
            for (int t = 0; t < a.dim(0); t++) {
                for (int x = 0; x < a.dim(2); x++) {
                    sums[y][x] += a.get(t, y, x);
                }
            }
        }
        return divided(a.dim(0), sums);
    }

    static double[] logarithmsByRows(FloatArray a) {
        double sum = 0;
        for (int t = 0; t < a.dim(0); t++) {
            for (int y = 0; y < a.dim(1); y++) {
                double row = 0;
                for (int x = 0; x < a.dim(2); x++) {
                    row += Math.log(a.get(t, y, x));
                }
                sum += row;
            }
        }
        return new double[] {sum};
    }

    static double[] logarithmsFlat(FloatArray a) {
        double sum = 0;
        for (long i = 0; i < a.length(); i++) {
            sum += Math.log(a.get(i));
        }
        return new double[] {sum};
    }

    static double[] logarithmsOfPositives(FloatArray a) {
        double sum = 0;
        for (int t = 0; t < a.dim(0); t++) {
            for (int y = 0; y < a.dim(1); y++) {
                for (int x = 0; x < a.dim(2); x++) {
                    float v = a.get(t, y, x);
                    if (v > 0) {
                        sum += Math.log(v);
                    }
                }
            }
        }
        return new double[] {sum};
    }

    private static double[] divided(int count, double[]... rows) {
        double[] means = new double[rows.length * rows[0].length];
        int cell = 0;
        for (double[] row : rows) {
            for (double sum : row) {
                means[cell++] = sum / count;
            }
        }
        return means;
    }
}
