package situ.internal.proxy;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The handles of proxies whose class has no field for one. It goes by identity, and keeps no proxy alive. */
final class HandleTable {
    private static final Map<Key, Handle> HANDLES = new ConcurrentHashMap<>();
    private static final ReferenceQueue<Object> DEAD = new ReferenceQueue<>();

    private static final class Key extends WeakReference<Object> {
        private final int hash;

        Key(Object proxy, ReferenceQueue<Object> queue) {
            super(proxy, queue);
            hash = System.identityHashCode(proxy);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            Object proxy = get();
            return other == this || proxy != null && other instanceof Key key && key.refersTo(proxy);
        }
    }

    private HandleTable() {}

    static Handle get(Object any) {
        return HANDLES.get(new Key(any, null));
    }

    static void put(Object proxy, Handle handle) {
        for (Reference<?> dead = DEAD.poll(); dead != null; dead = DEAD.poll()) {
            HANDLES.remove(dead);
        }
        HANDLES.put(new Key(proxy, DEAD), handle);
    }
}
