package situ.internal.array;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import situ.SituException;

/**
 * Arrays that overlap in a file, directly or through others, with the lock that keeps all threads but one off
 * them. A write through one must be seen by the next read through another. Most arrays are alone in their
 * group.
 *
 * <p>Several keep their own caches until the first write, and then share one
 * (src/runtime/arrays/common_cache.h). From then on Java holds back no write, each write drops the pages of
 * all members, and pages return only after a long run of reads. The last member to stay open gets its own
 * cache back. All methods need the lock.
 */
final class ArrayGroup implements Comparable<ArrayGroup> {
    /** Forgetting an array's pages costs about as much as so many reads without them. */
    private static final int READS_BEFORE_PAGES = 1024;

    private static final AtomicLong SERIALS = new AtomicLong();

    private final ReentrantLock lock = new ReentrantLock();
    private final long serial = SERIALS.incrementAndGet();
    private final Set<ArrayHandle> members = new LinkedHashSet<>(2);
    private final Set<ArrayHandle> withPages = new LinkedHashSet<>(0);
    private boolean sharesCache;
    private int readsSinceWrite;

    ArrayGroup(ArrayHandle first) {
        members.add(first);
    }

    /** Threads that take several locks take them in this order. */
    @Override
    public int compareTo(ArrayGroup other) {
        return Long.compare(serial, other.serial);
    }

    ReentrantLock lock() {
        return lock;
    }

    int size() {
        return members.size();
    }

    /** Null if all are closed. */
    ArrayHandle anyMember() {
        return members.isEmpty() ? null : members.iterator().next();
    }

    boolean sharesCache() {
        return sharesCache;
    }

    /** Precedes a write by the host or by a loop. */
    void expectWrite() {
        if (!sharesCache && members.size() > 1) {
            shareCache();
        }
        readsSinceWrite = 0;
        if (!withPages.isEmpty()) {
            withPages.forEach(ArrayHandle::forgetPages);
            withPages.clear();
        }
    }

    /** Follows a read that the library served. */
    boolean allowsPage(ArrayHandle reader) {
        if (!sharesCache) {
            return true;
        }
        if (readsSinceWrite < READS_BEFORE_PAGES) {
            readsSinceWrite++;
            return false;
        }
        withPages.add(reader);
        return true;
    }

    /** Makes one group of several, whose files then have all writes. The largest takes in the others. */
    static ArrayGroup merge(List<ArrayGroup> groups) {
        ArrayGroup largest = groups.get(0);
        boolean sharesCache = false;
        for (ArrayGroup group : groups) {
            group.completeWrites();
            largest = group.size() > largest.size() ? group : largest;
            sharesCache |= group.sharesCache && group.size() > 0;
        }
        if (sharesCache && !largest.sharesCache) {
            largest.shareCache();
        }
        for (ArrayGroup group : groups) {
            if (group != largest) {
                largest.takeIn(group);
            }
        }
        return largest;
    }

    void remove(ArrayHandle member) {
        members.remove(member);
        withPages.remove(member);
        if (sharesCache && members.size() == 1 && anyMember().tryUnshare()) {
            sharesCache = false;
            withPages.clear();
        }
    }

    /** Several arrays with caches of their own have no writes. One array's failure stays its own. */
    private void completeWrites() {
        if (members.isEmpty() || members.size() > 1 && !sharesCache) {
            return;
        }
        try {
            anyMember().fence();
        } catch (SituException failure) {
            if (sharesCache) {
                throw failure;
            }
        }
    }

    private void shareCache() {
        for (ArrayHandle member : members) {
            member.shareCacheWith(anyMember());
        }
        sharesCache = true;
    }

    private void takeIn(ArrayGroup other) {
        for (ArrayHandle member : new ArrayList<>(other.members)) {
            if (sharesCache) {
                member.shareCacheWith(anyMember());
            }
            other.members.remove(member);
            members.add(member);
            member.moveTo(this);
        }
    }
}
