package situ.internal.array;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The arrays that may have pending writes, so that a fence costs nothing for the others. */
final class UnfencedArrays {
    private static final Set<ArrayHandle> WITH_FILES = new LinkedHashSet<>();
    private static final Set<ArrayHandle> ALLOCATED = new LinkedHashSet<>();

    private UnfencedArrays() {}

    static synchronized void add(ArrayHandle handle) {
        (handle.hasFile() ? WITH_FILES : ALLOCATED).add(handle);
    }

    static synchronized void remove(ArrayHandle handle) {
        (handle.hasFile() ? WITH_FILES : ALLOCATED).remove(handle);
    }

    static synchronized List<ArrayHandle> withFiles() {
        return new ArrayList<>(WITH_FILES);
    }

    static synchronized List<ArrayHandle> all() {
        List<ArrayHandle> handles = withFiles();
        handles.addAll(ALLOCATED);
        return handles;
    }
}
