package situ.internal;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What a method and all that it reaches may do besides computing a result. The library finds that, and
 * src/bytecode/analysis/effects.h explains the parts. Each set of arrays has a bit for each kind of element.
 */
public final class Effects {
    /** In the order of the library's bits. */
    public enum Flag {
        NEEDS_HOST,
        PREFERS_HOST,
        USES_HOST_STATE,
        SEES_ALL,
        MAKES_OBJECT,
        GETS_JDK_OBJECT,
        WRITES_THROUGH_OVERRIDE,
        HANDLES_UNSEEN_CALLS,
        INITIALIZES,
        STORES_OBJECT,
        SIGNALS,
        READS_RESIDENT,
        WRITES_RESIDENT;

        int bit() {
            return 1 << ordinal();
        }
    }

    /**
     * About a method of the class, its overriding methods, and the lambdas that they may be given.
     *
     * @param remoteMethods null, or to leave out the tasks of Device.call and some methods: for each its
     *         name,
     *     its descriptor and a dot
     * @param hasValueKey for a method of the JDK, whether its first argument is a string or a box
     * @param decisive the bits of flags of which any one makes the rest of the answer needless
     */
    public record Question(Class<?> owner, String name, String descriptor, String remoteMethods,
            boolean hasValueKey, int decisive) {
        public Question(Class<?> owner, String name, String descriptor) {
            this(owner, name, descriptor, null, false, 0);
        }
    }

    private final int generation;
    private final Set<Place> read = new LinkedHashSet<>();
    private final Set<Place> written = new LinkedHashSet<>();
    private final Set<Place> readNew = new LinkedHashSet<>();
    private final Set<Place> writtenNew = new LinkedHashSet<>();
    private final Set<Class<?>> made = new HashSet<>();
    private final Set<String> staticsRead = new HashSet<>();
    private final Set<String> handledCalls = new HashSet<>();
    private String firstEffect;
    private int flags;
    private int arraysRead;
    private int arraysWritten;
    private int givenArraysRead;
    private int givenArraysWritten;
    private int argumentsRead;
    private int argumentsWritten;
    private volatile SharedState reached;

    Effects(int generation) {
        this.generation = generation;
    }

    public static Effects of(Question question) {
        return Program.effects(question, null);
    }

    /** False once the application has gained a class or a lambda. */
    public boolean isCurrent() {
        return generation == Jvm.generation();
    }

    /** Null if it may be abandoned and run again. */
    public String firstEffect() {
        return firstEffect;
    }

    public boolean has(Flag flag) {
        return (flags & flag.bit()) != 0;
    }

    public Set<Place> read() {
        return read;
    }

    public Set<Place> written() {
        return written;
    }

    /** In objects that it has made itself. */
    public Set<Place> readNew() {
        return readNew;
    }

    public Set<Place> writtenNew() {
        return writtenNew;
    }

    public int arraysRead() {
        return arraysRead;
    }

    public int arraysWritten() {
        return arraysWritten;
    }

    /** The arrays that it makes, and reads after it may have given them away. */
    public int givenArraysRead() {
        return givenArraysRead;
    }

    public int givenArraysWritten() {
        return givenArraysWritten;
    }

    /** The arrays that it is given as parameters, which the sets above leave out. */
    public int argumentsRead() {
        return argumentsRead;
    }

    public int argumentsWritten() {
        return argumentsWritten;
    }

    public boolean mayReadStatic(String name) {
        return staticsRead.contains(name);
    }

    /** Whether it may call a method of this name while a handler or a static initialiser is on the stack. */
    public boolean mayHandle(String name) {
        return has(Flag.HANDLES_UNSEEN_CALLS) || handledCalls.contains(name);
    }

    /** What it may get at through the static fields that it reads. */
    public SharedState reached() {
        if (reached == null) {
            reached = StaticReach.of(read);
        }
        return reached;
    }

    /** The application's objects that it may make. */
    public SharedState made() {
        return new SharedState(made, false);
    }

    /** The library calls this for each place, with the number of its set, and then the next two methods. */
    private void addPlace(int set, Class<?> type, String name, String descriptor, boolean isStatic) {
        Place place = new Place(type, name, descriptor, isStatic);
        switch (set) {
            case 0 -> read.add(place);
            case 1 -> written.add(place);
            case 2 -> writtenNew.add(place);
            case 3 -> readNew.add(place);
            default -> made.add(type);
        }
        Class<?> exposed = set <= 1 ? ExposedFields.typeOf(place) : null;
        if (exposed != null) {
            addContents(exposed, set == 1);
        }
        if (set == 0 && isStatic) {
            staticsRead.add(name);
        }
    }

    /** What the library counts as part of a field of this type. */
    private void addContents(Class<?> type, boolean isWritten) {
        int kinds = type.isArray()                      ? SharedState.arraysOf(type.getComponentType())
                : type.isAssignableFrom(Object[].class) ? -1
                                                        : 0;
        arraysRead |= isWritten ? 0 : kinds;
        arraysWritten |= isWritten ? kinds : 0;
        if (!type.isArray()) {
            (isWritten ? written : read).add(new Place(type, null, null, false));
        }
    }

    private void addHandledCall(String name) {
        handledCalls.add(name);
    }

    private void finish(String effect, int bits, int readKinds, int writtenKinds, int readGivenKinds,
            int writtenGivenKinds, int readArguments, int writtenArguments) {
        firstEffect = effect;
        flags = bits;
        arraysRead |= readKinds;
        arraysWritten |= writtenKinds;
        givenArraysRead = readGivenKinds;
        givenArraysWritten = writtenGivenKinds;
        argumentsRead = readArguments;
        argumentsWritten = writtenArguments;
    }
}
