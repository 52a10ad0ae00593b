package library;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;

/** Buffers and streams in memory, and the host's console. */
public class Bytes {
    public Object buffers() {
        ByteBuffer buffer = ByteBuffer.allocate(32);
        buffer.putInt(-5).put((byte) 1).putLong(-7).putDouble(1.5).putShort((short) 3).flip();
        ByteBuffer copy = ByteBuffer.allocate(24).put(buffer).flip();
        return new Object[] {copy.getInt(), copy.get(), copy.getLong(), copy.getDouble(), copy.array()};
    }

    public Object dataStreams() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeShort(-2);
        out.writeShort(-3);
        out.writeChar('\u20ac');
        out.writeInt(-4);
        out.writeLong(-5);
        out.writeFloat(-6);
        out.writeDouble(-7);
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        return new Object[] {bytes.toByteArray(), in.readShort(), in.readUnsignedShort(), in.readChar(),
                in.readInt(), in.readLong(), in.readFloat(), in.readDouble(),
                new UUID(-1, 0x123456789abcdefL).toString()};
    }

    public String writers() {
        StringWriter text = new StringWriter();
        new PrintWriter(text).printf("%d %.2f", 4, 1.005).println('!');
        return text.toString();
    }

    public void console() {
        System.out.printf("%s %d%n", List.of(1), 2);
        System.out.println(new char[] {'a', 'b'});
        System.out.print((Object) null);
        System.out.append("appended").println(1.5f);
        System.out.write('x');
        System.out.flush();
    }
}
