package situ;

/** The oracle's stand-in, whose counters all have one value. */
public record Stats(long value) {
    public Stats minus(Stats earlier) {
        return this;
    }

    public long calls() {
        return value;
    }

    public long launches() {
        return value;
    }

    public long bytesToDevice() {
        return value;
    }

    public long bytesFromDevice() {
        return value;
    }

    public long messages() {
        return value;
    }

    public long offloadedNests() {
        return value;
    }
}
