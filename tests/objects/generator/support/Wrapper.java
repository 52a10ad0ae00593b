/** A record over an object. */
public record Wrapper<T>(T item) {}
