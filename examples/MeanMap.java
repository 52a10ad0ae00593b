import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import javax.imageio.ImageIO;
import situ.DoubleArray;
import situ.FloatArray;

/**
 * Draws a variable's mean over time as a map. The loop runs where the file is, and only the map crosses.
 *
 * <p>Usage: situ run --device node examples/MeanMap.java [MAP.png [FILE VARIABLE]]. The variable's dimensions
 * are time, latitude and longitude. The default is the sea's temperature in the Comprehensive
 * Ocean-Atmosphere Data Set (COADS), from NOAA's Ferret, which Debian has as ferret-datasets.
 */
public class MeanMap {
    static final String COADS = "/usr/share/ferret-vis/data/coads_climatology.cdf";
    static final int LEAST_WIDTH = 720;
    static final Color MISSING = new Color(0xd9d9d9);
    /** From dark to light, so that the order of values survives in grey and for the colour-blind. */
    static final Color[] SCALE = {new Color(0x0b1f4b), new Color(0x45399b), new Color(0xa04f8c),
            new Color(0xec7c50), new Color(0xfbe160)};

    /** NaN for a cell that never has a value. */
    static double[][] meanOverTime(FloatArray values) {
        double[][] means = new double[values.dim(1)][values.dim(2)];
        for (int y = 0; y < values.dim(1); y++) {
            for (int x = 0; x < values.dim(2); x++) {
                double sum = 0;
                int count = 0;
                for (int time = 0; time < values.dim(0); time++) {
                    float value = values.get(time, y, x);
                    if (!Float.isNaN(value)) {
                        sum += value;
                        count++;
                    }
                }
                means[y][x] = sum / count;
            }
        }
        return means;
    }

    /** In NetCDF, a dimension's coordinates are the variable of the same name. */
    static boolean startsInTheSouth(Path file, FloatArray values) {
        try (DoubleArray latitudes = DoubleArray.open(file, values.dimensionNames().get(1))) {
            return latitudes.get(0) < latitudes.get(latitudes.dim(0) - 1);
        }
    }

    static Color colour(double value, DoubleSummaryStatistics range) {
        if (Double.isNaN(value)) {
            return MISSING;
        }
        double width = Math.max(range.getMax() - range.getMin(), Double.MIN_NORMAL);
        double place = (value - range.getMin()) / width * (SCALE.length - 1);
        int below = Math.min((int) place, SCALE.length - 2);
        float[] mixed = SCALE[below].getRGBColorComponents(null);
        float[] above = SCALE[below + 1].getRGBColorComponents(null);
        for (int i = 0; i < mixed.length; i++) {
            mixed[i] += (float) (place - below) * (above[i] - mixed[i]);
        }
        return new Color(mixed[0], mixed[1], mixed[2]);
    }

    static BufferedImage draw(double[][] means, DoubleSummaryStatistics range, boolean startsInTheSouth) {
        int zoom = (LEAST_WIDTH - 1) / means[0].length + 1;
        var image =
                new BufferedImage(zoom * means[0].length, zoom * means.length, BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < image.getHeight(); y++) {
            double[] row = means[startsInTheSouth ? means.length - 1 - y / zoom : y / zoom];
            for (int x = 0; x < image.getWidth(); x++) {
                image.setRGB(x, y, colour(row[x / zoom], range).getRGB());
            }
        }
        return image;
    }

    public static void main(String[] args) throws IOException {
        File picture = new File(args.length > 0 ? args[0] : "map.png");
        Path file = Path.of(args.length > 1 ? args[1] : COADS);
        try (FloatArray values = FloatArray.open(file, args.length > 2 ? args[2] : "SST")) {
            double[][] means = meanOverTime(values);
            DoubleSummaryStatistics range = Arrays.stream(means)
                                                    .flatMapToDouble(Arrays::stream)
                                                    .filter(Double::isFinite)
                                                    .summaryStatistics();
            ImageIO.write(draw(means, range, startsInTheSouth(file, values)), "png", picture);
            System.out.printf(Locale.ROOT, "%s: from %.1f (blue) to %.1f (yellow) %s%n", picture,
                    range.getMin(), range.getMax(), values.attributes().getOrDefault("units", ""));
        }
    }
}
