package situ.internal;

/** Tells the library which lines of the program are using an array (src/runtime/core/traffic.h). */
final class ProgramFrames {
    private ProgramFrames() {}

    /**
     * Each field ends with a line break. First comes the name of the method through which the program came
     * into Situ. Then each of its frames, from the innermost, has five: whether it calls a stream, its class,
     * method, file and line. The last says whether a stream called the outermost.
     */
    static String describe() {
        StringBuilder frames = new StringBuilder();
        String call = "";
        boolean isInStream = false;
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String type = frame.getClassName();
            if (Jvm.isApplication(type.replace('.', '/')) && !DeviceResults.isOnTheWayOut(frame)) {
                String file = frame.getFileName() == null ? "?" : frame.getFileName();
                frames.append(isInStream).append('\n').append(type).append('\n');
                frames.append(frame.getMethodName()).append('\n').append(file).append('\n');
                frames.append(frame.getLineNumber()).append('\n');
                isInStream = false;
            } else {
                call = frames.isEmpty() ? frame.getMethodName() : call;
                isInStream |=
                        type.startsWith("java.util.stream.") || type.startsWith("situ.internal.loop.Ranges");
            }
        }
        return frames.insert(0, '\n').insert(0, call).append(isInStream).append('\n').toString();
    }
}
