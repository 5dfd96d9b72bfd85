import java.io.ByteArrayOutputStream;
import java.util.*;

/** A part of a class file. Counts and lengths are worked out on writing, so that an edit leaves the rest readable. */
final class Part {
    enum Kind {
        // Numbers.
        NUMBER, FLAGS, INDEX, PC, OPCODE, TAG,
        /** Bytes after their length. */
        TEXT,
        /** Parts, one after another. */
        GROUP,
        /** Parts after their count. */
        LIST,
        /** Parts after their length in bytes. */
        SIZED
    }

    final Kind kind;
    /** In bytes: of the number, the count or the length. */
    final int width;
    /** The number, or else what to add to the true count or length. */
    int value;
    byte[] text;
    final List<Part> parts = new ArrayList<>();

    Part(Kind kind, int width, int value, Part... parts) {
        this.kind = kind;
        this.width = width;
        this.value = value;
        Collections.addAll(this.parts, parts);
    }

    static Part group(Part... parts) { return new Part(Kind.GROUP, 0, 0, parts); }

    Part get(int index) { return parts.get(index); }

    Part copy() {
        Part copy = new Part(kind, width, value);
        copy.text = text;
        for (Part part : parts) copy.parts.add(part.copy());
        return copy;
    }

    void collect(Kind wanted, List<Part> found) {
        if (kind == wanted) found.add(this);
        for (Part part : parts) part.collect(wanted, found);
    }

    byte[] bytes() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        write(out);
        return out.toByteArray();
    }

    private void write(ByteArrayOutputStream out) {
        byte[] body = kind == Kind.SIZED ? group(parts.toArray(Part[]::new)).bytes() : text;
        int number = value + (body != null ? body.length : parts.size());
        for (int i = width - 1; i >= 0; i--) out.write(number >> 8 * i);
        if (body != null) out.writeBytes(body);
        else for (Part part : parts) part.write(out);
    }
}
