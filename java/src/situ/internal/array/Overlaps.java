package situ.internal.array;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Puts arrays that overlap into one {@link ArrayGroup}. The bytes that arrays cover in each file are kept as
 * disjoint <i>regions</i>, each of one group, so a new array finds its neighbours by a search. If A has the
 * bytes 0 to 100 and B has 200 to 300, an array of 50 to 250 merges both groups with its own, and one region
 * of 0 to 300 remains.
 *
 * <p>A group keeps its regions until at most one array is left in it. So a group may be larger than it need
 * be, but never smaller. One thread at a time adds arrays, and it also does the work that closing others has
 * left.
 */
final class Overlaps {
    /** A byte of a file. */
    private static final class Place implements Comparable<Place> {
        final long[] extent;
        final long offset;

        Place(long[] extent, long offset) {
            this.extent = extent;
            this.offset = offset;
        }

        @Override
        public int compareTo(Place other) {
            int order = Arrays.compare(extent, 0, START, other.extent, 0, START);
            return order != 0 ? order : Long.compare(offset, other.offset);
        }
    }

    private static final class Region {
        Place start;
        Place end;
        ArrayGroup group;
    }

    /** An extent is the words of a file's identity, and then these two. */
    private static final int START = 3;
    private static final int END = 4;

    private final TreeMap<Place, Region> regionsByEnd = new TreeMap<>();
    private final Map<ArrayGroup, Set<Region>> regionsByGroup = new HashMap<>();
    private final Queue<ArrayGroup> shrunk = new ConcurrentLinkedQueue<>();

    /** Afterwards its files have all writes that were made through other arrays. */
    void add(ArrayHandle handle) {
        for (ArrayGroup group = shrunk.poll(); group != null; group = shrunk.poll()) {
            trim(group);
        }
        List<Region> own = regionsOf(handle);
        Set<ArrayGroup> groups = new LinkedHashSet<>();
        for (Region region : own) {
            for (Region other : overlapping(region)) {
                groups.add(other.group);
            }
        }
        if (!groups.isEmpty()) {
            groups.add(handle.group());
            merge(new ArrayList<>(groups));
        }
        for (Region region : own) {
            insert(region, handle.group());
        }
    }

    /** Any thread may tell that the group has lost an array. */
    void noteClosed(ArrayGroup group) {
        shrunk.add(group);
    }

    private void merge(List<ArrayGroup> groups) {
        ArrayLocks locks = new ArrayLocks(groups);
        try {
            ArrayGroup merged = ArrayGroup.merge(groups);
            for (ArrayGroup group : groups) {
                for (Region region : group == merged ? Set.<Region>of() : takeRegions(group)) {
                    put(region, merged);
                }
            }
        } finally {
            locks.close();
        }
    }

    /**
     * A group that is in use is passed over, since a loop may keep it for long. Its regions stay too large.
     */
    private void trim(ArrayGroup group) {
        if (!regionsByGroup.containsKey(group) || !group.lock().tryLock()) {
            return;
        }
        try {
            if (group.size() > 1) {
                return;
            }
            for (Region region : takeRegions(group)) {
                regionsByEnd.remove(region.end);
            }
            for (Region region : group.size() == 0 ? List.<Region>of() : regionsOf(group.anyMember())) {
                insert(region, group);
            }
        } finally {
            group.lock().unlock();
        }
    }

    private static List<Region> regionsOf(ArrayHandle handle) {
        List<Region> regions = new ArrayList<>();
        long[] extents = NativeArrays.extents(handle.pointer());
        for (int at = 0; at < extents.length; at += END + 1) {
            long[] extent = Arrays.copyOfRange(extents, at, at + END + 1);
            Region region = new Region();
            region.start = new Place(extent, extent[START]);
            region.end = new Place(extent, extent[END]);
            regions.add(region);
        }
        return regions;
    }

    private List<Region> overlapping(Region region) {
        List<Region> found = new ArrayList<>();
        for (Region other : regionsByEnd.tailMap(region.start, false).values()) {
            if (other.start.compareTo(region.end) >= 0) {
                break;
            }
            found.add(other);
        }
        return found;
    }

    /** The regions that it overlaps are the group's, and become part of it. */
    private void insert(Region region, ArrayGroup group) {
        for (Region other : overlapping(region)) {
            region.start = other.start.compareTo(region.start) < 0 ? other.start : region.start;
            region.end = other.end.compareTo(region.end) > 0 ? other.end : region.end;
            regionsByEnd.remove(other.end);
            regionsByGroup.get(other.group).remove(other);
        }
        regionsByEnd.put(region.end, region);
        put(region, group);
    }

    private void put(Region region, ArrayGroup group) {
        region.group = group;
        regionsByGroup.putIfAbsent(group, new HashSet<>(2));
        regionsByGroup.get(group).add(region);
    }

    private Set<Region> takeRegions(ArrayGroup group) {
        Set<Region> regions = regionsByGroup.remove(group);
        return regions == null ? Set.of() : regions;
    }
}
