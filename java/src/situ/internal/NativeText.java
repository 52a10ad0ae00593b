package situ.internal;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import situ.SituException;

/**
 * Converts the text that crosses to and from the library, which calls this. JNI's own encoding suits no
 * file.
 */
final class NativeText {
    private static final char REPLACEMENT = '\ufffd';

    private NativeText() {}

    /** A message is UTF-8, but a file's name or the system's words in it may be in the locale's encoding. */
    static String message(byte[] bytes) {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer rest = ByteBuffer.wrap(bytes);
        CharBuffer text = CharBuffer.allocate(bytes.length);
        while (decoder.decode(rest, text, true).isError()) {
            int start = rest.position();
            while (rest.hasRemaining() && bytes[rest.position()] < 0) {
                rest.get();
            }
            text.put(new String(bytes, start, rest.position() - start, fileNames()));
        }
        return text.flip().toString();
    }

    /** The bytes of "key=value", in which a file's name is as the system knows it. */
    static byte[] option(String setting) {
        boolean mayBeDamaged = setting.indexOf(REPLACEMENT) >= 0 || setting.indexOf('?') >= 0;
        String typed = mayBeDamaged ? asTyped(setting) : null;
        if (typed != null) {
            return typed.getBytes(StandardCharsets.ISO_8859_1);
        }
        if (setting.indexOf(REPLACEMENT) >= 0) {
            throw new SituException("situ." + setting
                    + " has bytes that Java cannot read in this locale; give it"
                    + " on the command line itself");
        }
        return setting.getBytes(
                fileNames().newEncoder().canEncode(setting) ? fileNames() : StandardCharsets.UTF_8);
    }

    /**
     * The JVM replaces the bytes of a property that its locale cannot decode, but the command line still has
     * them. Gives one character for each byte, or null.
     */
    private static String asTyped(String setting) {
        String found = null;
        try (InputStream words = new FileInputStream("/proc/self/cmdline")) {
            for (String word : new String(words.readAllBytes(), StandardCharsets.ISO_8859_1).split("\0")) {
                if (plainPart(word).equals(plainPart("-Dsitu." + setting))) {
                    found = word.substring("-Dsitu.".length());
                }
            }
        } catch (IOException failure) {
            throw new SituException(
                    "cannot read the command line for situ." + setting + ": " + failure, failure);
        }
        return found;
    }

    /** Not a constant: an initialiser that ran out of stack would take all later messages with it. */
    private static Charset fileNames() {
        return Charset.forName(System.getProperty("sun.jnu.encoding"));
    }

    private static String plainPart(String text) {
        return text.replaceAll("[?\\P{ASCII}]", "");
    }
}
