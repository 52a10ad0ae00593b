package situ.agent;

import java.nio.charset.StandardCharsets;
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

    private final ClassLoader loader;
    private final boolean namesArray;
    private final Map<String, Boolean> callees = new HashMap<>();

    ArrayUsers(ClassLoader loader, String name, byte[] bytes) {
        this.loader = loader;
        this.namesArray = namesArray(bytes);
        callees.put(name, namesArray);
    }

    /** True if the class names a resident array's class, or one of the loops calls a class that does. */
    boolean mayUseArrays(List<MethodLoop> loops) {
        for (MethodLoop loop : loops) {
            for (AbstractInsnNode instruction : loop.instructions()) {
                if (namesArray || instruction instanceof MethodInsnNode call && isUser(call.owner)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The same for any of the class's code, since a stream's lambdas are other methods. */
    boolean mayUseArrays(ClassNode type) {
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (namesArray || instruction instanceof MethodInsnNode call && isUser(call.owner)) {
                    return true;
                }
            }
        }
        return false;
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
