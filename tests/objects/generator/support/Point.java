/** A record over numbers. */
public record Point(int x, int y) {}
