package situ.agent;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import situ.internal.proxy.Origins;

/**
 * Moves an instruction into a helper method, where it can be guarded. The helper's call is no longer than the
 * instruction, so this serves a method that has no room for guards.
 */
final class Outlines {
    private Outlines() {}

    /** Moves out each instruction that needs a guard, and gives the new helpers. */
    static List<MethodNode> ofMethod(Helpers helpers, MethodNode method) {
        Map<String, MethodNode> made = new HashMap<>();
        List<MethodNode> inOrder = new ArrayList<>();
        Origins origins = new Origins(helpers.type().name, method);
        AbstractInsnNode[] instructions = method.instructions.toArray();
        for (int i = 0; i < instructions.length; i++) {
            if (!needsGuard(method, instructions[i], origins, i)) {
                continue;
            }
            String key = keyOf(instructions[i]);
            if (!made.containsKey(key)) {
                made.put(key, of(helpers, instructions[i]));
                inOrder.add(made.get(key));
            }
            MethodNode helper = made.get(key);
            method.instructions.set(instructions[i],
                    new MethodInsnNode(Opcodes.INVOKESTATIC, helpers.type().name, helper.name, helper.desc,
                            helpers.isInterface()));
        }
        return inOrder;
    }

    static MethodNode ofCall(Helpers helpers, MethodInsnNode call, Type receiver) {
        String first = call.getOpcode() == Opcodes.INVOKESTATIC ? "" : receiver.getDescriptor();
        return add(helpers, call, "(" + first + call.desc.substring(1));
    }

    private static boolean needsGuard(
            MethodNode method, AbstractInsnNode instruction, Origins origins, int index) {
        return switch (instruction.getOpcode()) {
            case Opcodes.GETFIELD, Opcodes.PUTFIELD -> origins.of(index, instruction).mayBeProxy();
            case Opcodes.PUTSTATIC -> !method.name.equals("<clinit>");
            default -> instruction instanceof MethodInsnNode call&& ReflectionGuards.isGuarded(call);
        };
    }

    private static String keyOf(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) {
            return call.owner + "." + call.name + call.desc;
        }
        FieldInsnNode field = (FieldInsnNode) instruction;
        return field.getOpcode() + field.owner + "." + field.name + "." + field.desc;
    }

    private static MethodNode of(Helpers helpers, AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) {
            // A class may call Object's protected clone only on its own kind.
            boolean isProtected = call.name.equals("clone") && call.owner.equals("java/lang/Object");
            return ofCall(helpers, call, Type.getObjectType(isProtected ? helpers.type().name : call.owner));
        }
        FieldInsnNode field = (FieldInsnNode) instruction;
        String object = field.getOpcode() == Opcodes.PUTSTATIC ? "" : "L" + field.owner + ";";
        return add(helpers, field,
                field.getOpcode() == Opcodes.GETFIELD ? "(" + object + ")" + field.desc
                                                      : "(" + object + field.desc + ")V");
    }

    private static MethodNode add(Helpers helpers, AbstractInsnNode instruction, String descriptor) {
        GeneratorAdapter code = helpers.add(descriptor);
        code.loadArgs();
        instruction.accept(code);
        code.returnValue();
        MethodNode helper = (MethodNode) code.getDelegate();
        helper.maxLocals = Type.getArgumentsAndReturnSizes(descriptor) >> 2;
        helper.maxStack = helper.maxLocals + 1;
        return helper;
    }
}
