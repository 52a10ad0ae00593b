import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import situ.Situ;

/** Class files that HotSpot would reject never reach a device, also when only device code names them. */
public class Unverified {
    private static final Classes LOADER = new Classes();

    private static int run(String name) {
        return Situ.devices().get(0).create(LOADER.get(name)).getAsInt();
    }

    private static void refuseEveryWay(String name, String cause) {
        LOADER.add(name + "User", Classes.delegate(name));
        Refusals.expect(cause, () -> run(name + "User"));
        Refusals.expect(cause, () -> run(name));
        LOADER.add(name + "Heir", name, type -> {}, Classes.code(1, 1, Opcodes.ICONST_1));
        Refusals.expect(cause, () -> run(name + "Heir"));
    }

    private static void refuse(String name, Consumer<MethodVisitor> body) {
        LOADER.add(name, body);
        refuseEveryWay(name, "VerifyError|ClassFormatError");
    }

    /** The JVM refuses a second class of one name, but the agent has seen its bytes by then. */
    private static void keepFirstDefinition() throws ClassNotFoundException {
        LOADER.add("Twice", Classes.code(1, 1, Opcodes.ICONST_3));
        Class<? extends IntSupplier> first = LOADER.get("Twice");
        LOADER.add("Twice", Classes.code(1, 1, Opcodes.FCONST_1));
        try {
            LOADER.findClass("Twice");
        } catch (LinkageError duplicate) {
            if (Situ.devices().get(0).create(first).getAsInt() == 3) {
                return;
            }
        }
        throw new AssertionError("the device ran the second definition");
    }

    public static void main(String[] args) throws ClassNotFoundException {
        LOADER.add("Sound", Classes.code(2, 1, Opcodes.ICONST_2, Opcodes.ICONST_3, Opcodes.IMUL));
        LOADER.add("SoundUser", Classes.delegate("Sound"));
        if (run("SoundUser") != 6) {
            throw new AssertionError("a sound class does not run");
        }
        refuse("ForgedPointer", Classes.code(1, 1, Opcodes.ICONST_5, Opcodes.ARRAYLENGTH));
        refuse("WrongResult", Classes.code(1, 1, Opcodes.FCONST_1));
        refuse("EmptyStack", Classes.code(2, 1, Opcodes.IADD));
        refuse("SmallStack", Classes.code(1, 1, Opcodes.ICONST_2, Opcodes.ICONST_3, Opcodes.IMUL));
        refuse("NoLocals", Classes.code(1, 0, Opcodes.ICONST_2));
        LOADER.add("NoMagic", Classes.code(1, 1, Opcodes.ICONST_1))[0] = 0;
        refuseEveryWay("NoMagic", "ClassFormatError|no class file");
        keepFirstDefinition();
    }
}
