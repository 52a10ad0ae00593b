import harness.Check;
import java.util.ArrayList;
import java.util.List;
import situ.Device;

/** Full heaps and roots. A device must have at most 64 MB. */
final class Memory {
    private static final int MEGABYTE = 1 << 20;

    private Memory() {}

    static Cell large(Device device) {
        return device.call(() -> {
            Cell cell = new Cell(0);
            cell.held = new byte[8 * MEGABYTE];
            return cell;
        });
    }

    public static void anObjectLivesAsLongAsItsProxy() {
        Cell kept = Check.device(0).create(Cell.class, 7).grow();
        kept.hold("text");
        for (int i = 0; i < 12; i++) {
            Check.equal(0, large(Check.device(0)).number);
        }
        Check.equal("text8", kept.describe((String) kept.held));
    }

    public static void aFullHeapRecovers() {
        List<Cell> cells = new ArrayList<>();
        Check.fails(OutOfMemoryError.class, () -> {
            while (cells.size() < 8) {
                cells.add(large(Check.device(1)));
            }
        }, "Java heap space");
        Cell graph = new Cell(3);
        graph.grow().held = new byte[16 * MEGABYTE];
        Check.fails(OutOfMemoryError.class, () -> Check.device(1).copyOf(graph), "do not fit", "device 1");
        cells.clear();
        Check.equal(4, Check.device(1).copyOf(graph).next.number);
        graph.held = new byte[64 * MEGABYTE];
        Check.fails(OutOfMemoryError.class, () -> Check.device(1).copyOf(graph), "do not fit");
    }
}
