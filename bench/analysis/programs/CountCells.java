import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import situ.ShortArray;

/** Imaging: the bright blobs in each frame of a microscope's film, by flood fill. */
public class CountCells {
    static final int[][] STEPS = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

    public static void main(String[] args) {
        ShortArray film = ShortArray.open(Path.of(args[0], "film.npy"));
        int height = film.dim(1), width = film.dim(2), largest = 0;
        int[] cells = new int[film.dim(0)];
        for (int frame = 0; frame < cells.length; frame++) {
            BitSet seen = new BitSet(height * width);
            Deque<int[]> queue = new ArrayDeque<>();
            for (int start = 0; start < height * width; start++) {
                if (seen.get(start) || film.get(frame, start / width, start % width) < 128) {
                    continue;
                }
                seen.set(start);
                queue.add(new int[] {start / width, start % width});
                int area = 0;
                for (; !queue.isEmpty(); area++) {
                    int[] pixel = queue.poll();
                    for (int[] step : STEPS) {
                        int y = pixel[0] + step[0], x = pixel[1] + step[1];
                        if (y >= 0 && y < height && x >= 0 && x < width && !seen.get(y * width + x)
                                && film.get(frame, y, x) >= 128) {
                            seen.set(y * width + x);
                            queue.add(new int[] {y, x});
                        }
                    }
                }
                cells[frame] += area >= 10 ? 1 : 0;
                largest = Math.max(largest, area);
            }
        }
        System.out.println(Arrays.stream(cells).summaryStatistics() + "; largest " + largest);
    }
}
