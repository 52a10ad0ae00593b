import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** Compares two pictures. Their bytes would depend on the JDK's compressor. */
public final class SamePixels {
    private SamePixels() {}

    public static void main(String[] files) throws IOException {
        if (!Arrays.equals(pixels(files[0]), pixels(files[1]))) {
            throw new AssertionError(files[0] + " differs from " + files[1]);
        }
    }

    private static int[] pixels(String file) throws IOException {
        BufferedImage image = ImageIO.read(new File(file));
        return image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
    }
}
