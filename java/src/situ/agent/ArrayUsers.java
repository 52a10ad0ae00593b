package situ.agent;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import situ.internal.ClassBytes;
import situ.internal.Jvm;

/** Tells which loops might reach a resident array, so that all others stay as they were written. */
final class ArrayUsers {
    private static final List<String> ELEMENTS = List.of("Byte", "Short", "Int", "Long", "Float", "Double");
    private static final int MOST_CALLEES = 16;

    private final ClassLoader loader;
    private final boolean namesArray;
    private final Map<String, Boolean> callees = new HashMap<>();
    private Boolean callsUser;

    ArrayUsers(ClassLoader loader, String name, byte[] bytes) {
        this.loader = loader;
        this.namesArray = namesArray(bytes);
        callees.put(name, namesArray);
    }

    /**
     * True if the class names a resident array's class, or one of the loops calls a class that does. Through
     * an interface it may call any that its own class does.
     */
    boolean mayUseArrays(ClassNode type, List<MethodLoop> loops) {
        for (MethodLoop loop : loops) {
            for (AbstractInsnNode instruction : loop.instructions()) {
                if (namesArray
                        || instruction instanceof MethodInsnNode call
                                && (isUser(call.owner) || call.itf && mayUseArrays(type))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The same for any of the class's code, since a stream's lambdas are other methods. */
    boolean mayUseArrays(ClassNode type) {
        if (callsUser == null) {
            callsUser = callsUser(type);
        }
        return callsUser;
    }

    private boolean callsUser(ClassNode type) {
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (namesArray || instruction instanceof MethodInsnNode call && isUser(call.owner)) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * Whether the loop opens a resident array, itself or in a near method of its own class. One that prints
     * will stay on the host, and does not count.
     */
    static boolean opensArray(ClassNode type, MethodLoop loop) {
        for (AbstractInsnNode instruction : loop.instructions()) {
            if (instruction instanceof MethodInsnNode call && call.owner.equals("java/io/PrintStream")) {
                return false;
            }
        }
        List<Iterable<AbstractInsnNode>> code = new ArrayList<>(List.of(loop.instructions()));
        for (int i = 0; i < code.size(); i++) {
            for (AbstractInsnNode instruction : code.get(i)) {
                if (instruction instanceof MethodInsnNode call && call.owner.equals(type.name)) {
                    addCallee(type, call, code);
                } else if (instruction instanceof MethodInsnNode call && opensArray(call)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean opensArray(MethodInsnNode call) {
        return call.owner.startsWith("situ/") && call.owner.endsWith("Array")
                && (call.name.startsWith("open") || call.name.equals("concatenate")
                        || call.name.equals("stack"));
    }

    private static void addCallee(
            ClassNode type, MethodInsnNode call, List<Iterable<AbstractInsnNode>> code) {
        for (int i = 0; code.size() < MOST_CALLEES && i < type.methods.size(); i++) {
            MethodNode method = type.methods.get(i);
            if (method.name.equals(call.name) && method.desc.equals(call.desc)
                    && !code.contains(method.instructions)) {
                code.add(method.instructions);
            }
        }
    }

    private boolean isUser(String name) {
        if (!callees.containsKey(name)) {
            byte[] bytes = Jvm.isApplication(name) ? ClassBytes.find(loader, name) : null;
            callees.put(name, bytes != null && namesArray(bytes));
        }
        return callees.get(name);
    }

    private static boolean namesArray(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        for (String element : text.contains("situ/") ? ELEMENTS : List.<String>of()) {
            if (text.contains("situ/" + element + "Array")) {
                return true;
            }
        }
        return false;
    }
}
