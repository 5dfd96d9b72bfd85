import java.nio.charset.StandardCharsets;
import java.util.*;

/** Makes one small change to a class file, such as a careless bytecode tool might. */
final class Mutator {
    private static final int[] EDGES = {0, 1, 2, 4, 127, 128, 254, 255, 256, 0x7fff, 0x8000, -1, 1 << 31, ~(1 << 31)};
    /** In modified UTF-8, a char for each byte. */
    private static final String[] LETTERS = ("/ . ; [ < > ( ) L V I J D Z $ - 1 _ // \0 \u00c0\u0080 \u00c1\u0081 \u0080 "
        + "\u00c3\u00a9 \u00c3\u0097 \u00e0\u0080\u00af \u00ed\u00a0\u0080 \u00f0\u009f\u0098\u0080 \1").split(" ");
    private static final String[] TEXTS = {
        "", "<init>", "<clinit>", "<x>", "()V", "()I", "(I)V", "V", "[V", "[I", "J", "L;", "finalize", "clone", "getClass",
        "java/lang/Object", "java/lang/String", "java/lang/Runnable", "java/lang/Throwable", "java/lang/Cloneable",
        "java/lang/Record", "java/lang/AbstractStringBuilder", "sun/nio/ch/DirectBuffer", "java/lang/constant/ConstantDesc",
        "Ljava/lang/Object;", "[Ljava/lang/Object;", "[Ljava/lang/Runnable;", "()Ljava/lang/Class;", "module-info",
        "[".repeat(255) + "I", "[".repeat(256) + "I", "(" + "J".repeat(127) + "I)V", "(" + "D".repeat(128) + ")V"};

    private final SplittableRandom random;
    private final Part file, pool;

    Mutator(Part original, SplittableRandom random) {
        this.random = random;
        file = original.copy();
        pool = file.get(PartReader.POOL);
    }

    byte[] bytes() { return file.bytes(); }

    /** For each method, the class without the others. */
    List<byte[]> byMethod() {
        List<Part> methods = file.get(PartReader.METHODS).parts, all = List.copyOf(methods);
        List<byte[]> classes = new ArrayList<>();
        for (Part method : all) {
            methods.clear();
            methods.add(method);
            classes.add(bytes());
        }
        methods.clear();
        methods.addAll(all);
        return classes;
    }

    /** Mostly to one that the class's constants allow. */
    void changeVersion() {
        int major = file.get(PartReader.MAJOR).value;
        int lowest = major > 51 && random.nextInt(4) > 0 ? 50 : 45;
        file.get(PartReader.MAJOR).value = random.nextInt(lowest, random.nextBoolean() ? Math.max(major, 51) + 1 : 62);
        if (file.get(PartReader.MAJOR).value == 45) file.get(PartReader.MINOR).value = 3;
    }

    /** Returns what was done. */
    String mutate() {
        Part.Kind kind = pick(List.of(Part.Kind.values()));
        List<Part> candidates = new ArrayList<>();
        // The pool has most of the parts, and would get most of the changes.
        boolean sparesPool = kind != Part.Kind.TEXT && random.nextInt(4) > 0;
        for (Part part : file.parts) if (part != pool || !sparesPool) part.collect(kind, candidates);
        if (candidates.isEmpty()) return mutate();
        Part part = pick(candidates);
        int before = part.value;
        switch (kind) {
            case NUMBER, PC -> part.value = random.nextInt(3) == 0 ? EDGES[random.nextInt(EDGES.length)]
                                                                  : before + random.nextInt(-4, 5);
            case FLAGS -> part.value ^= 1 << random.nextInt(16) | (random.nextBoolean() ? 1 << random.nextInt(16) : 0);
            case TAG -> part.value = random.nextInt(random.nextBoolean() ? 10 : 22);
            case INDEX -> part.value = otherIndex(before);
            case OPCODE -> part.value = otherOpcode(before);
            case TEXT -> {
                String old = new String(part.text, StandardCharsets.ISO_8859_1), text = otherText(old);
                part.text = text.getBytes(StandardCharsets.ISO_8859_1);
                return "TEXT " + old + " to " + text;
            }
            case GROUP -> { return addAttribute(); }
            case LIST, SIZED -> { return kind + " " + rearrange(part); }
        }
        return kind + " " + before + " to " + part.value;
    }

    private <T> T pick(List<T> items) { return items.get(random.nextInt(items.size())); }

    private Part constant(int index) {
        return index > 0 && index <= pool.parts.size() ? pool.get(index - 1) : Part.group();
    }

    private int tagOf(int index) { return constant(index).parts.isEmpty() ? 0 : constant(index).get(0).value; }

    private int add(int tag, Part... parts) {
        pool.parts.add(Part.group(new Part(Part.Kind.TAG, 1, tag), Part.group(parts)));
        return pool.parts.size();
    }

    private int addText(String value) {
        Part text = new Part(Part.Kind.TEXT, 2, 0);
        text.text = value.getBytes(StandardCharsets.ISO_8859_1);
        return add(1, text);
    }

    /** Any index; or one of the same kind; or a copy of the constant with one change, which no other user sees. */
    private int otherIndex(int index) {
        int way = random.nextInt(4), other = random.nextInt(pool.parts.size() + 2);
        if (way == 0 || tagOf(index) == 0) return random.nextInt(8) == 0 ? 0 : other;
        if (way == 1) {
            for (int tries = 0; tries < 200 && tagOf(other) != tagOf(index); tries++) {
                other = random.nextInt(pool.parts.size() + 1);
            }
            return other;
        }
        Part copy = constant(index).copy(), field = copy.get(random.nextInt(1, copy.parts.size()));
        if (field.text != null) return addText(otherText(new String(field.text, StandardCharsets.ISO_8859_1)));
        if (field.kind != Part.Kind.INDEX) return other;
        if (tagOf(index) >= 9 && random.nextInt(4) == 0) copy.get(0).value = pick(List.of(9, 10, 11, 17, 18));
        else field.value = otherIndex(field.value);
        pool.parts.add(copy);
        return pool.parts.size();
    }

    /** Mostly one with the same operands. */
    private int otherOpcode(int opcode) {
        int other = random.nextInt(256);
        if (random.nextInt(8) == 0) return other;
        do other = random.nextBoolean() ? random.nextInt(202) : Math.abs(opcode + random.nextInt(-4, 5));
        while (!PartReader.fixedOperands(other).equals(PartReader.fixedOperands(opcode)));
        return other;
    }

    private String otherText(String old) {
        int at = pick(List.of(0, old.length(), Math.max(old.length() - 1, 0), random.nextInt(old.length() + 1)));
        return switch (random.nextInt(5)) {
            case 0 -> pick(List.of(TEXTS));
            case 1 -> old.substring(0, at) + old.substring(Math.min(at + 1, old.length()));
            case 2 -> old.replaceFirst("(java|seeds)/[\\w/$]+", pick(List.of(TEXTS)));
            default -> old.substring(0, at) + pick(List.of(LETTERS)) + old.substring(at);
        };
    }

    private String rearrange(Part whole) {
        List<Part> parts = whole.parts;
        int at = parts.isEmpty() ? 0 : random.nextInt(parts.size());
        switch (parts.isEmpty() ? random.nextInt(2) : random.nextInt(7)) {
            case 0: whole.value += random.nextInt(-2, 3); return "miscounted";
            case 1: parts.add(new Part(Part.Kind.NUMBER, random.nextInt(1, 3), 0)); return "padded";
            case 2: parts.remove(at); return "shortened";
            case 3: parts.clear(); return "emptied";
            case 4: Collections.swap(parts, at, Math.min(at + 1, parts.size() - 1)); return "reordered";
            default: parts.add(at, parts.get(at).copy()); return "doubled";
        }
    }

    /** Known attributes in any place, once or twice, empty or with the content of another. */
    private String addAttribute() {
        List<Part> lists = new ArrayList<>(), bodies = new ArrayList<>();
        file.collect(Part.Kind.LIST, lists);
        file.collect(Part.Kind.SIZED, bodies);
        lists.removeIf(list -> list != file.get(PartReader.ATTRIBUTES) && !holdsAttributes(list));
        String name = pick(List.copyOf(PartReader.LAYOUTS.keySet()));
        Part body = new Part(Part.Kind.SIZED, 4, 0);
        switch (bodies.isEmpty() ? 0 : random.nextInt(4)) {
            case 1 -> body = pick(bodies).copy();
            case 2 -> body.parts.add(new Part(Part.Kind.NUMBER, random.nextInt(1, 3), 0));
            case 3 -> body.parts.add(new Part(Part.Kind.INDEX, 2, random.nextInt(pool.parts.size() + 1)));
            default -> {}
        }
        Part attribute = Part.group(Part.group(new Part(Part.Kind.INDEX, 2, addText(name)), body)), list = pick(lists);
        int copies = random.nextInt(1, 3);
        for (int i = 0; i < copies; i++) list.parts.add(random.nextInt(list.parts.size() + 1), attribute.copy());
        return copies + " more " + name + " of " + (body.bytes().length - 4) + " bytes";
    }

    private boolean holdsAttributes(Part list) {
        if (list == pool || list.parts.isEmpty() || list.get(0).parts.size() != 1) return false;
        List<Part> item = list.get(0).get(0).parts;
        return item.size() == 2 && item.get(1).kind == Part.Kind.SIZED;
    }
}
