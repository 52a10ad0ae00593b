package situ.internal.array;

import java.util.BitSet;
import situ.internal.Session;

/**
 * The writes to an array that Java holds, to send them to the library's cache many at a time. A write starts
 * in a <i>log</i> of positions and values. Where writes prove dense, their {@link Page} is opened, and
 * further ones go straight into it. That happens after {@link #STREAK} writes to the page in a row, counting
 * only those to its slot, when a run of writes enters it from a neighbour, or when it is already there for
 * reading.
 *
 * <p>No write is logged while its page is open, and the log is sent before any page, so an element's writes
 * keep their order. What could not be sent is kept, and fails again. Writes are held only after the library
 * itself has taken one, so a read-only array fails at the write. All methods need the array's lock, or the
 * rights of its {@link SoleWriter}.
 */
final class HeldWrites {
    /** As in src/jni/arrays.c. */
    private static final int LOG_WORDS = 1024;

    /** A page opens after so many writes to it with none to another of its slot. A power of two. */
    private static final int STREAK = 16;

    private final long session = Session.id();
    private final Pages pages;
    private final int bytes;
    private final BitSet unsentSlots = new BitSet();

    /** Pairs of a position and its bits. */
    private long[] log;
    private int logged;

    /**
     * For each slot, the number of the last page logged there, times STREAK, plus the length of its streak.
     */
    private long[] streaks;

    private boolean isAccepting;

    HeldWrites(Pages pages, int elementBytes) {
        this.pages = pages;
        bytes = elementBytes;
    }

    boolean isAccepting() {
        return isAccepting;
    }

    /** Follows a write that the library took, which shows that the array can be written. */
    void accept() {
        if (log == null) {
            streaks = new long[pages.slotsInUse()];
            log = new long[2 * (int) Math.min(LOG_WORDS / 2, Math.max(STREAK, pages.length()))];
        }
        isAccepting = true;
    }

    /** Logs a write, unless the log is full or the write belongs in a page. */
    boolean tryLog(long position, long bits) {
        long[] page = pages.at(position);
        if (!isAccepting || logged == log.length || Page.holds(page, position, bytes)
                || Page.isOpen(page, position, bytes) || runBefore(position) >= 0) {
            return false;
        }
        int slot = pages.slot(position);
        long start = Page.number(position, bytes) * STREAK;
        long streak = (streaks[slot] & -STREAK) == start ? streaks[slot] + 1 : start;
        if (streak == start + STREAK) {
            return false;
        }
        streaks[slot] = streak;
        log[logged] = position;
        log[logged + 1] = bits;
        logged += 2;
        return true;
    }

    void add(long array, long position, long bits) {
        if (logged == log.length) {
            sendLog(array);
        }
        if (tryLog(position, bits)) {
            return;
        }
        if (!Page.isOpen(pages.at(position), position, bytes)) {
            open(array, position);
        }
        Page.write(pages.at(position), position, bits, bytes);
    }

    /** Sends what the library needs to read the page of a position. */
    void sendFor(long array, long position) {
        sendLog(array);
        if (!isAccepting || Page.isOpen(pages.at(position), position, bytes)) {
            sendPage(array, pages.slot(position));
        }
    }

    /** The next write goes to the library itself, which tells it of any failure meanwhile. */
    void sendAll(long array) {
        stop();
        sendLog(array);
        for (int slot = unsentSlots.nextSetBit(0); slot >= 0; slot = unsentSlots.nextSetBit(slot + 1)) {
            sendPage(array, slot);
        }
    }

    void discard() {
        stop();
        unsentSlots.clear();
        logged = 0;
    }

    void install(long array, int slot, long[] page) {
        sendPage(array, slot);
        pages.replace(slot, page);
    }

    private void open(long array, long position) {
        long before = runBefore(position);
        if (before >= 0 && Page.isBlank(pages.at(before))) {
            sendPage(array, pages.slot(before));
        }
        int slot = pages.slot(position);
        sendPage(array, slot);
        long[] page = Page.forWriting(pages.at(position), position, bytes);
        unsentSlots.set(slot);
        streaks[slot] = 0;
        pages.replace(slot, page);
    }

    /** The neighbour from which a run of writes, up or down, enters the position's page; or -1. */
    private long runBefore(long position) {
        int last = Page.capacity(bytes) - 1;
        long within = position & last;
        long before = within == 0 ? position - 1 : within == last ? position + 1 : -1;
        return before >= 0 && Page.isWritten(pages.at(before), before, bytes) ? before : -1;
    }

    private void stop() {
        isAccepting = false;
        for (int slot = unsentSlots.nextSetBit(0); slot >= 0; slot = unsentSlots.nextSetBit(slot + 1)) {
            Page.seal(pages.slots()[slot]);
        }
    }

    private void sendLog(long array) {
        if (logged == 0) {
            return;
        }
        try {
            NativeArrays.setEach(session, array, log, logged / 2);
            logged = 0;
        } finally {
            if (logged != 0) {
                stop();
            }
        }
    }

    private void sendPage(long array, int slot) {
        if (!unsentSlots.get(slot)) {
            return;
        }
        sendLog(array);
        long[] page = pages.slots()[slot];
        try {
            Page.seal(page);
            NativeArrays.setMarked(session, array, Page.first(page, bytes), page, Page.ELEMENTS);
            unsentSlots.clear(slot);
        } finally {
            if (unsentSlots.get(slot)) {
                stop();
            }
        }
        if (Page.isBlank(page)) {
            pages.replace(slot, Page.ABSENT);
        }
    }
}
