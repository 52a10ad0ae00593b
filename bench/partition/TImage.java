import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32;
import situ.ByteArray;

/** Watches four cameras for intrusion, stillness and counterflow, and shows them on one display. */
final class TImage implements Program {
    private static final int CAMERAS = 4;
    private static final int MOMENTS = 49;
    private static final int FRAMES = CAMERAS * MOMENTS;
    private static final int SIDE = 256;
    private static final int HALF = SIDE / 2;
    private static final int CHANGE = 30;

    @Override
    public void prepare(Path folder) {
        Video.write(folder.resolve("cameras.npy"), FRAMES, SIDE, SIDE, CAMERAS);
        ByteArray.create(folder.resolve("display.npy"), MOMENTS, SIDE, SIDE).close();
    }

    @Override
    public int run(Path folder, Phases phases) {
        int[][] alarms = new int[3][FRAMES];
        CRC32 screen = new CRC32();
        try (ByteArray video = ByteArray.open(folder.resolve("cameras.npy"));
                ByteArray display = ByteArray.open(folder.resolve("display.npy"))) {
            phases.run("intrusion", () -> findIntrusion(video, alarms[0]));
            phases.run("motion", () -> measureMotion(video, alarms[1], alarms[2]));
            phases.run("mosaic", () -> compose(video, display));
            phases.run("display", () -> Video.send(display, screen));
        }
        return Arrays.deepHashCode(alarms) ^ (int) screen.getValue();
    }

    /** The right quarter of each view is forbidden. */
    private static void findIntrusion(ByteArray video, int[] intruding) {
        for (int t = CAMERAS; t < FRAMES; t++) {
            for (int y = 0; y < SIDE; y++) {
                for (int x = 3 * SIDE / 4; x < SIDE; x++) {
                    if (Math.abs(Video.pixel(video, t, y, x) - Video.pixel(video, t % CAMERAS, y, x))
                            > CHANGE) {
                        intruding[t]++;
                    }
                }
            }
        }
    }

    /** The flow is positive if the scene matches the last one better when moved to the right. */
    private static void measureMotion(ByteArray video, int[] moving, int[] flow) {
        for (int t = CAMERAS; t < FRAMES; t++) {
            for (int y = 0; y < SIDE; y++) {
                for (int x = 4; x < SIDE - 4; x++) {
                    int now = Video.pixel(video, t, y, x);
                    moving[t] += Math.abs(now - Video.pixel(video, t - CAMERAS, y, x)) > CHANGE ? 1 : 0;
                    flow[t] += Math.abs(now - Video.pixel(video, t - CAMERAS, y, x + 4))
                            - Math.abs(now - Video.pixel(video, t - CAMERAS, y, x - 4));
                }
            }
        }
    }

    private static void compose(ByteArray video, ByteArray display) {
        for (int moment = 0; moment < MOMENTS; moment++) {
            for (int camera = 0; camera < CAMERAS; camera++) {
                int t = moment * CAMERAS + camera;
                for (int y = 0; y < HALF; y++) {
                    for (int x = 0; x < HALF; x++) {
                        int sum = Video.pixel(video, t, 2 * y, 2 * x)
                                + Video.pixel(video, t, 2 * y + 1, 2 * x + 1);
                        display.set(moment, camera / 2 * HALF + y, camera % 2 * HALF + x, (byte) (sum / 2));
                    }
                }
            }
        }
    }
}
