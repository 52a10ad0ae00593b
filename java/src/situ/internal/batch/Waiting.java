package situ.internal.batch;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import situ.internal.Site;
import situ.internal.batch.Hazards.Ruling;

/** What the calls that are in one queue now may do, and on which devices. */
final class Waiting {
    private static final int SEVERAL_DEVICES = -1;

    /** The calls with one ruling. */
    private static final class Calls {
        final Ruling ruling;
        int device;

        Calls(Ruling ruling, int device) {
            this.ruling = ruling;
            this.device = device;
        }
    }

    private final Map<Ruling, Calls> byRuling = new IdentityHashMap<>();
    private final List<Calls> all = new ArrayList<>();
    private Calls latest;
    private boolean hasWriter;

    /** The kinds of the arrays that they may write and reach through static fields. */
    private int staticArraysWritten;

    /** The kinds of the arrays that they are lent and may write. */
    private int lentArraysWritten;

    void add(Ruling ruling, int device) {
        if (latest == null || latest.ruling != ruling) {
            latest = byRuling.get(ruling);
        }
        if (latest == null) {
            latest = new Calls(ruling, device);
            byRuling.put(ruling, latest);
            all.add(latest);
            hasWriter |= ruling.writesShared();
            staticArraysWritten |= ruling.callee().arraysWritten() & ruling.reached().arrays();
        }
        if (latest.device != device) {
            latest.device = SEVERAL_DEVICES;
        }
    }

    void addLentArrays(int kindsWritten) {
        lentArraysWritten |= kindsWritten;
    }

    void clear() {
        if (latest != null) {
            byRuling.clear();
            all.clear();
        }
        latest = null;
        hasWriter = false;
        staticArraysWritten = 0;
        lentArraysWritten = 0;
    }

    /** Whether one may write shared state. */
    boolean hasWriter() {
        return hasWriter;
    }

    boolean mayReadStatic(String name) {
        for (Calls calls : all) {
            if (calls.ruling.callee().mayReadStatic(name)) {
                return true;
            }
        }
        return false;
    }

    /** Why they must run before that call is queued; null if they need not. */
    String reasonToRunBefore(Site site, Ruling next, int device) {
        if ((next.arraysUsed() & lentArraysWritten) != 0) {
            return site + " may use an array that an earlier call is given and may write";
        }
        if ((Conflicts.arraysUsedBy(next.callee()) & staticArraysWritten) != 0 && site.takesArray()) {
            return site + " is given an array that an earlier call may write through a static field";
        }
        for (int i = 0; (hasWriter || next.writesShared()) && i < all.size(); i++) {
            String common = all.get(i).device == device ? null : next.conflictWith(all.get(i).ruling);
            if (common != null) {
                return site + " and a call on another device may both use " + common + ", and one writes it";
            }
        }
        return null;
    }
}
