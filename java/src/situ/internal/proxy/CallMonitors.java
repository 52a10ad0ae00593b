package situ.internal.proxy;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import situ.internal.ClassBytes;
import situ.internal.Jvm;
import situ.internal.RawObjects;
import situ.internal.Site;

/**
 * Finds the monitor that a remote call is going to enter, so that the caller can hold it on the host
 * meanwhile. A device has no monitors: its calls exclude each other anyway, but not a synchronized block of
 * the host.
 *
 * <p>The monitor is that of the receiver, of a class, or of the object in a static final field. A call that
 * may enter several gets none, since taking them in advance could make a deadlock that the program lacks. A
 * reentrant lock in a static final field is held in the same way, unless the call asks about a lock's state.
 */
final class CallMonitors {
    private static final int MAX_METHODS = 200;

    /** In place of a Class or a Field. */
    private static final Object RECEIVER = new Object();

    private record Call(Class<?> type, String name, String descriptor) {}

    /** A static final field with a lock. The part is readLock or writeLock, or empty for a ReentrantLock. */
    private record LockField(Field field, String part) {
        HostLock find() {
            Object value = RawObjects.getStatic(field);
            if (Proxies.handleOf(value) != null) {
                return null;
            }
            if (value instanceof ReentrantReadWriteLock both && !part.isEmpty()) {
                return new HostLock(part.equals("readLock") ? both.readLock() : both.writeLock());
            }
            return value instanceof ReentrantLock lock ? new HostLock(lock) : null;
        }
    }

    /** In place of a monitor. */
    private record HostLock(Lock lock) {}

    private static final Map<Call, Optional<Object>> KNOWN = new ConcurrentHashMap<>();

    private final Class<?> receiverClass;
    private final Map<Class<?>, ClassNode> classes = new HashMap<>();
    private final Set<Call> seen = new HashSet<>();
    private final Deque<Call> unread = new ArrayDeque<>();
    private final Set<Object> monitors = new HashSet<>();
    private boolean asksAboutLocks;

    private CallMonitors(Class<?> receiverClass) {
        this.receiverClass = receiverClass;
    }

    /** Null if there is none. */
    static Object of(int site, Object proxy) {
        if (!Jvm.hasHostMonitors()) {
            return null;
        }
        Site method = Site.get(site);
        Call call = new Call(Proxies.remoteClass(proxy.getClass()), method.name(), method.descriptor());
        Optional<Object> found = KNOWN.get(call);
        if (found == null) {
            found = new CallMonitors(call.type).search(call);
            KNOWN.put(call, found);
        }
        Object monitor = found.orElse(null);
        if (monitor instanceof LockField lock) {
            return lock.find();
        }
        return monitor == RECEIVER               ? proxy
                : monitor instanceof Field field ? RawObjects.getStatic(field)
                                                 : monitor;
    }

    /** For what {@link #of} gave. */
    static <T> T holding(Object monitor, Supplier<T> call) {
        if (monitor instanceof HostLock held) {
            held.lock.lock();
            try {
                return call.get();
            } finally {
                held.lock.unlock();
            }
        }
        synchronized (monitor) {
            return call.get();
        }
    }

    private Optional<Object> search(Call entry) {
        boolean holdsReceiver = read(entry) && Jvm.isApplication(receiverClass);
        while (!unread.isEmpty() && seen.size() <= MAX_METHODS) {
            read(unread.remove());
        }
        monitors.removeIf(monitor -> asksAboutLocks && monitor instanceof LockField);
        if (holdsReceiver && monitors.size() > 1) {
            monitors.remove(RECEIVER);
        }
        return monitors.size() == 1 ? monitors.stream().findAny() : Optional.empty();
    }

    /** Tells whether the method is synchronized. */
    private boolean read(Call call) {
        for (Class<?> owner = call.type; owner != null; owner = owner.getSuperclass()) {
            for (MethodNode method : classes.computeIfAbsent(owner, ClassBytes::parse).methods) {
                if (method.name.equals(call.name) && method.desc.equals(call.descriptor)) {
                    read(owner, method);
                    return Modifier.isSynchronized(method.access);
                }
            }
        }
        return false;
    }

    private void read(Class<?> owner, MethodNode method) {
        boolean isStatic = Modifier.isStatic(method.access);
        boolean isOfReceiver = !isStatic && owner.isAssignableFrom(receiverClass);
        if (Modifier.isSynchronized(method.access) && (isStatic || isOfReceiver)) {
            monitors.add(isStatic ? owner : RECEIVER);
        }
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction.getOpcode() == Opcodes.MONITORENTER) {
                noteBlock(owner, isOfReceiver, operandOf(instruction));
            } else if (instruction instanceof MethodInsnNode call
                    && call.owner.startsWith(Jvm.LOCKS_PACKAGE)) {
                noteLock(owner, call);
            } else if (instruction instanceof MethodInsnNode call && Jvm.isApplication(call.owner)) {
                load(owner, call.owner).ifPresent(named -> reach(named, call));
            }
        }
    }

    /** javac writes the operand, then dup, astore and monitorenter. */
    private static AbstractInsnNode operandOf(AbstractInsnNode enter) {
        AbstractInsnNode operand = enter;
        for (int i = 0; i < 3 && operand != null; i++) {
            operand = operand.getPrevious();
        }
        return operand;
    }

    private void noteBlock(Class<?> owner, boolean isOfReceiver, AbstractInsnNode operand) {
        boolean isThis = operand instanceof VarInsnNode local && local.var == 0
                || owner.getName().startsWith("java.util.Collections$Synchronized");
        if (isThis && isOfReceiver) {
            monitors.add(RECEIVER);
        } else if (operand instanceof LdcInsnNode constant && constant.cst instanceof Type type) {
            load(owner, type.getInternalName()).ifPresent(monitors::add);
        } else if (operand instanceof FieldInsnNode field && field.getOpcode() == Opcodes.GETSTATIC) {
            load(owner, field.owner).flatMap(type -> finalField(type, field.name)).ifPresent(monitors::add);
        }
    }

    private void noteLock(Class<?> owner, MethodInsnNode call) {
        asksAboutLocks |=
                call.name.startsWith("is") || call.name.startsWith("get") || call.name.equals("tryLock");
        AbstractInsnNode operand = call.getPrevious();
        String part = operand instanceof MethodInsnNode getter ? getter.name : "";
        if (call.name.startsWith("lock") && operand != null
                && (part.isEmpty() ? operand : operand.getPrevious()) instanceof FieldInsnNode field
                && field.getOpcode() == Opcodes.GETSTATIC) {
            load(owner, field.owner)
                    .flatMap(type -> finalField(type, field.name))
                    .ifPresent(found -> monitors.add(new LockField(found, part)));
        }
    }

    private void reach(Class<?> named, MethodInsnNode call) {
        boolean mayBeOverridden =
                call.getOpcode() == Opcodes.INVOKEVIRTUAL && named.isAssignableFrom(receiverClass);
        Call next = new Call(mayBeOverridden ? receiverClass : named, call.name, call.desc);
        if (seen.add(next)) {
            unread.add(next);
        }
    }

    private static Optional<Class<?>> load(Class<?> from, String name) {
        try {
            return Optional.of(Class.forName(name.replace('/', '.'), false, from.getClassLoader()));
        } catch (ClassNotFoundException | LinkageError missing) {
            return Optional.empty();
        }
    }

    private static Optional<Field> finalField(Class<?> type, String name) {
        try {
            return Optional.of(type.getDeclaredField(name))
                    .filter(field -> Modifier.isFinal(field.getModifiers()));
        } catch (NoSuchFieldException | LinkageError missing) {
            return Optional.empty();
        }
    }
}
