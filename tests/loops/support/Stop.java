/** An exception that carries an object, whose identity must last. */
@SuppressWarnings("serial")
final class Stop extends RuntimeException {
    final Object load;

    Stop(String message, Object load) {
        super(message);
        this.load = load;
    }
}
