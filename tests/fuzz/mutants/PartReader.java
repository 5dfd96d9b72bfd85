import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Takes a sound class file apart. */
final class PartReader {
    /** The parts of the whole. The pool has an empty group after each long and double. */
    static final int MINOR = 1, MAJOR = 2, POOL = 3, METHODS = 9, ATTRIBUTES = 10;

    // Layouts. i: an index, f: flags, p: a pc, 1 2 4: a number of that width, t: a tag, s: a text, a: an attribute,
    // c: code, m: a stack map frame, v: a type in such a frame, [...]: a list, {...}: a list with a count of one byte.
    private static final String CLASS = "fii[i][fii[a]][fii[a]][a]";
    private static final String[] CONSTANTS = {null, "s", null, "4", "4", "44", "44", "i", "i", "ii", "ii", "ii", "ii",
                                               null, null, "ti", "i", "2i", "2i", "i", "i"};
    static final Map<String, String> LAYOUTS = new TreeMap<>();

    static {
        String table = "Code=22c[pppi][a] LineNumberTable=[p2] LocalVariableTable=[ppii2] StackMapTable=[m] "
            + "LocalVariableTypeTable=[ppii2] Signature=i Exceptions=[i] ConstantValue=i SourceFile=i NestHost=i "
            + "InnerClasses=[iiif] EnclosingMethod=ii BootstrapMethods=[i[i]] NestMembers=[i] Record=[ii[a]] "
            + "PermittedSubclasses=[i] MethodParameters={if} Synthetic= Deprecated= SourceDebugExtension= "
            + "AnnotationDefault= RuntimeVisibleAnnotations= RuntimeInvisibleAnnotations= Module= "
            + "RuntimeVisibleParameterAnnotations= RuntimeInvisibleParameterAnnotations= "
            + "RuntimeVisibleTypeAnnotations= RuntimeInvisibleTypeAnnotations=";
        for (String row : table.split(" ")) LAYOUTS.put(row.split("=")[0], row.substring(row.indexOf('=') + 1));
    }

    private final ByteBuffer in;
    private final Part pool = new Part(Part.Kind.LIST, 2, 1);

    PartReader(byte[] bytes) { in = ByteBuffer.wrap(bytes); }

    Part readClass() {
        Part whole = read("422", Part.group());
        for (int count = number(Part.Kind.NUMBER, 2).value; pool.parts.size() + 1 < count;) {
            String layout = CONSTANTS[in.get(in.position())];
            pool.parts.add(read("t" + layout, Part.group()));
            if (layout.equals("44")) pool.parts.add(Part.group());
        }
        whole.parts.add(pool);
        return read(CLASS, whole);
    }

    private Part read(String layout, Part into) {
        for (int at = 0; at < layout.length(); at++) {
            char letter = layout.charAt(at);
            if (letter != '[' && letter != '{') {
                into.parts.add(item(letter));
                continue;
            }
            int start = at + 1;
            for (int depth = 1; depth > 0;) depth += switch (layout.charAt(++at)) {
                case '[', '{' -> 1;
                case ']', '}' -> -1;
                default -> 0;
            };
            Part list = new Part(Part.Kind.LIST, letter == '[' ? 2 : 1, 0);
            for (int left = number(Part.Kind.NUMBER, list.width).value; left > 0; left--) {
                list.parts.add(read(layout.substring(start, at), Part.group()));
            }
            into.parts.add(list);
        }
        return into;
    }

    private Part item(char letter) {
        return switch (letter) {
            case 'i' -> number(Part.Kind.INDEX, 2);
            case 'f' -> number(Part.Kind.FLAGS, 2);
            case 'p' -> number(Part.Kind.PC, 2);
            case 't' -> number(Part.Kind.TAG, 1);
            case 's' -> text();
            case 'a' -> attribute();
            case 'c' -> code();
            case 'm' -> frame();
            case 'v' -> read(switch (in.get(in.position())) { case 7 -> "ti"; case 8 -> "tp"; default -> "t"; },
                             Part.group());
            default -> number(Part.Kind.NUMBER, letter - '0');
        };
    }

    private Part number(Part.Kind kind, int width) {
        return new Part(kind, width, width == 1 ? in.get() & 0xff : width == 2 ? in.getChar() : in.getInt());
    }

    private Part text() {
        Part text = new Part(Part.Kind.TEXT, 2, 0);
        in.get(text.text = new byte[in.getChar()]);
        return text;
    }

    private Part attribute() {
        Part name = item('i');
        int end = in.getInt() + in.position();
        String text = new String(pool.get(name.value - 1).get(1).text, StandardCharsets.ISO_8859_1);
        Part body = read(LAYOUTS.getOrDefault(text, ""), new Part(Part.Kind.SIZED, 4, 0));
        while (in.position() < end) body.parts.add(item('1'));
        return Part.group(name, body);
    }

    private Part frame() {
        int type = in.get(in.position()) & 0xff;
        String rest = type < 64 ? "" : type < 128 ? "v" : type == 247 ? "pv" : type == 255 ? "p[v][v]"
                    : "p" + "v".repeat(Math.max(type - 251, 0));
        return read("1" + rest, Part.group());
    }

    private Part code() {
        Part code = new Part(Part.Kind.SIZED, 4, 0);
        for (int length = in.getInt(), start = in.position(); in.position() < start + length;) {
            Part opcode = number(Part.Kind.OPCODE, 1);
            code.parts.add(read(operands(opcode.value, -(in.position() - start) & 3), Part.group(opcode)));
        }
        return code;
    }

    private String operands(int opcode, int padding) {
        int words = in.position() + padding;
        return switch (opcode) {
            case 170 -> "1".repeat(padding) + "4".repeat(4 + in.getInt(words + 8) - in.getInt(words + 4));
            case 171 -> "1".repeat(padding) + "44".repeat(1 + in.getInt(words + 4));
            case 196 -> in.get(in.position()) == (byte) 132 ? "122" : "12";
            default -> fixedOperands(opcode);
        };
    }

    static String fixedOperands(int opcode) {
        if (opcode >= 153 && opcode <= 168) return "p";
        return switch (opcode) {
            case 16, 18, 21, 22, 23, 24, 25, 54, 55, 56, 57, 58, 169, 188 -> "1";
            case 17 -> "2";
            case 19, 20, 178, 179, 180, 181, 182, 183, 184, 187, 189, 192, 193 -> "i";
            case 132 -> "11";
            case 185, 186 -> "i11";
            case 197 -> "i1";
            case 198, 199 -> "p";
            case 200, 201 -> "4";
            default -> "";
        };
    }
}
