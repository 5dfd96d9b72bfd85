// Random jumps that javac never writes: loops with several entries or with operands on the stack, and handlers that
// lie anywhere and are also jumped to. Takes a first seed and a count.
// jars: asm
// flags: -Xbatch -XX:CompileThreshold=30
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

public class RandomControlFlow {
    // Locals 0 and 2 to 4 are ints (@), 1 is the fuel, 5 is a long, 7 and 8 are arrays, and 9 has no one type.
    static final String START = "iload 0; iconst_3; imul; istore 2; iconst_1; istore 3; iconst_0; istore 4; lconst_1;"
            + " lstore 5; ldc 15; newarray int; astore 7; iconst_2; newarray int; astore 8; goto block0";
    static final String RESULT = "iload 0; iload 2; ixor; iload 3; iadd; iload 4; ixor; lload 5; l2i; iadd; aload 8;"
            + " iconst_1; iaload; iadd; aload 7; invokestatic java/util/Arrays.hashCode([I)I; iadd";
    static final String[] STATEMENTS = {
        "iload @; iload @; iadd; istore @",
        "iload @; ldc 31; imul; iload 1; ixor; istore @",
        "iload @; iload @; swap; istore @; istore @",
        "iinc @ 1",
        "iinc @ -300",
        "iload @; iload @; ldc 15; iand; idiv; istore @",
        "aload 7; iload @; ldc 15; iand; dup2; iaload; iload @; iadd; dup_x2; iastore; istore @",
        "aload 8; iconst_1; dup2; iaload; iload @; isub; iastore",
        "aload 8; iconst_1; iaload; istore @",
        "lload 5; iload @; i2l; dup2_x2; ladd; lmul; lstore 5",
        "iload @; lload 5; dup2_x1; l2i; iadd; istore @; lconst_1; ladd; lstore 5",
        "iload @; i2f; fstore 9; fload 9; f2i; i2s; istore @",
        "aload 7; astore 9; aload 9; arraylength; iload @; iadd; istore @",
        "iload @; ldc 31; iand; ldc 30; invokestatic java/util/Objects.checkIndex(II)I; istore @",
        "iload @; iload @; invokestatic java/lang/Math.multiplyExact(II)I; istore @",
    };
    static final String[] TESTS = {
        "iload @; iconst_1; iand; ifeq", "iload @; iload @; if_icmplt", "iload 1; iconst_3; iand; ifne",
        "iload @; ldc 1023; iand; ifeq", "iload 1; ldc 500; if_icmpgt", "lload 5; lconst_0; lcmp; ifgt",
    };

    final Random random;
    final List<String> code = new ArrayList<>();
    /** The ints on the stack at the start of each block. */
    final int[] depths;

    RandomControlFlow(long seed) {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
        depths = random.ints(3 + random.nextInt(10), -3, 3).map(depth -> Math.max(depth, 0)).toArray();
        depths[0] = 0;
    }

    void add(String text) {
        code.add(Pattern.compile("@").matcher(text).replaceAll(unused -> "" + "0234".charAt(random.nextInt(4))));
    }

    void changeDepth(int from, int to) {
        for (int depth = from; depth > to; depth--) add("iload @; iadd; istore @");
        for (int depth = from; depth < to; depth++) add("iload @");
    }

    void block(int number) {
        add("handler" + number + ":; pop");
        changeDepth(0, depths[number]);
        add("block" + number + ":; iinc 1 -1; iload 1; ifle exit" + depths[number]);
        for (int i = random.nextInt(4); i > 0; i--) add(STATEMENTS[random.nextInt(STATEMENTS.length)]);
        int depth = depths[number];
        for (int tests = random.nextInt(3); tests >= 0; tests--) {
            int target = random.nextInt(depths.length);
            changeDepth(depth, depths[target]);
            depth = depths[target];
            if (tests > 0) {
                add(TESTS[random.nextInt(TESTS.length)] + " block" + target);
            } else if (random.nextInt(5) == 0) {
                changeDepth(depth, 0);
                add(random.nextBoolean() ? "aconst_null; athrow" : "aconst_null; goto handler" + target);
            } else {
                add("goto block" + target);
            }
        }
        add("end" + number + ":");
    }

    Asm assemble() {
        for (int i = random.nextInt(4); i > 0; i--) {
            int first = random.nextInt(depths.length);
            int last = random.nextInt(first, depths.length);
            add("try block" + first + " end" + last + " handler" + random.nextInt(depths.length));
        }
        add(START);
        for (int number = 0; number < depths.length; number++) block(number);
        add("exit2:; ixor; exit1:; iload 0; iadd; istore 0; exit0:; " + RESULT + "; ireturn");
        String modifiers = random.nextInt(4) == 0 ? "public static synchronized" : "public static";
        return new Asm("public Jumps", Asm.OBJECT).method(modifiers + " run(II)I", String.join("; ", code));
    }

    public static void main(String[] args) throws Throwable {
        long first = args.length > 0 ? Long.parseLong(args[0]) : 0;
        long count = args.length > 1 ? Long.parseLong(args[1]) : 150;
        for (long seed = first; seed < first + count; seed++) {
            Asm.Loader loader = new Asm.Loader(new RandomControlFlow(seed).assemble());
            MethodHandle run = loader.find("Jumps", "run", int.class, int.class, int.class);
            int hash = 0;
            for (int i = 0; i < 150; i++) {
                // Half of the methods start with a long run, and so are first compiled in the middle of a loop.
                int fuel = i % 75 == seed % 2 * 74 ? 2000 : 20;
                try {
                    hash = 31 * hash + (int) run.invokeExact(i * 77, fuel);
                } catch (RuntimeException e) {
                    hash = 31 * hash + e.getClass().getName().hashCode();
                }
            }
            Check.print("seed " + seed, hash);
        }
    }
}
