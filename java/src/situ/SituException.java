package situ;

/** Something that Situ itself cannot do. An exception that the program throws on a device keeps its class. */
public class SituException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public SituException(String message) {
        super(message);
    }

    public SituException(String message, Throwable cause) {
        super(message, cause);
    }
}
