import java.nio.file.Path;

/** A program over disk-resident arrays, in named phases. */
interface Program {
    /** Times a phase, and counts its traffic. */
    interface Phases {
        void run(String name, Runnable body);
    }

    /** Writes the input files, and makes room for the others. */
    void prepare(Path folder);

    /** Gives a digest of the results. */
    int run(Path folder, Phases phases);

    /** From 0 to 255, and the same in every run. */
    static int noise(int i, int j, int k) {
        int mixed = (i * 0x2545f491 + j) * 0x9e3779b1 + k;
        return (mixed ^ mixed >>> 15) * 0x85ebca6b >>> 24;
    }
}
