import java.nio.file.Path;
import java.util.zip.CRC32;
import situ.ByteArray;

/** Made-up grey-scale video: a bright box that crosses a noisy scene. */
final class Video {
    static final int BOX = 40;

    private Video() {}

    /** The frames of several cameras take turns. */
    static void write(Path file, int frames, int height, int width, int cameras) {
        try (ByteArray video = ByteArray.create(file, frames, height, width)) {
            for (int t = 0; t < frames; t++) {
                int left = t / cameras * (width - BOX) * cameras / frames;
                int top = (height - BOX) / 2 + (t % cameras - cameras / 2) * BOX;
                for (int y = 0; y < height; y++) {
                    for (int x = 0; x < width; x++) {
                        boolean isInBox = x >= left && x < left + BOX && y >= top && y < top + BOX;
                        video.set(
                                t, y, x, (byte) ((isInBox ? 200 : 40 + y / 8) + Program.noise(t, y, x) / 16));
                    }
                }
            }
        }
    }

    static int pixel(ByteArray video, int t, int y, int x) {
        return video.get(t, y, x) & 0xff;
    }

    /** Hands each frame to something on the host, as a display or a network would take it. */
    static void send(ByteArray video, CRC32 receiver) {
        byte[] frame = new byte[video.dim(1) * video.dim(2)];
        for (long t = 0; t < video.dim(0); t++) {
            video.copyTo(t * frame.length, frame);
            receiver.update(frame);
        }
    }
}
