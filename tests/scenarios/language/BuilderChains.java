// Strings joined by a chain of calls on a new builder, as compilers for Java 8 write `+`.
// flags: -Xbatch
import java.util.function.IntFunction;

public class BuilderChains {
    static final String[] TEXTS = {"", "a", "caf\u00e9", "\u20ac", "x".repeat(40), "\u4e16y".repeat(50), "z".repeat(99)};
    static final int[] NUMBERS = {0, 9, -1, 10, 999_999_999, Integer.MAX_VALUE, Integer.MIN_VALUE, 0xff, 0x100};
    static String prefix = "<";
    static int calls;

    String name = "name";

    static String counted() {
        return "#" + ++calls;
    }

    /** Only the first few arguments are seen before the chain is compiled. */
    static void check(String label, IntFunction<String> chain) {
        for (int i = 0; i < 3000; i++) chain.apply(i & 1);
        int hash = 0;
        for (int round = 0; round < 60; round++) {
            for (int i = 0; i < 64; i++) {
                int argument = round < 30 ? i % 7 : i;
                Object outcome = Check.outcome(() -> {
                    String text = chain.apply(argument);
                    // Equal strings must have the same coder too.
                    return text + text.equals(new String(text.toCharArray()));
                });
                hash = 31 * hash + String.valueOf(outcome).hashCode();
            }
        }
        Check.print(label, hash);
    }

    public static void main(String[] args) {
        BuilderChains[] holders = {new BuilderChains(), new BuilderChains(), null};
        check("strings", i -> new StringBuilder().append(TEXTS[i & 3]).append(", ").append(TEXTS[i & 6]).toString());
        check("first in the constructor", i -> new StringBuilder(TEXTS[i & 5]).append(prefix).toString());
        check("numbers", i -> new StringBuffer().append(NUMBERS[i & 7]).append(TEXTS[i & 3]).append(i * 7).toString());
        check("chars", i -> new StringBuilder().append((char) NUMBERS[i + 2 & 7]).append('-').append(i).toString());
        check("nothing", i -> new StringBuilder().toString());
        check("past the end", i -> new StringBuilder().append(i).append(TEXTS[i]).append('.').toString());
        check("fields", i -> new StringBuilder().append(prefix).append(holders[i & 3].name).toString());
        check("null", i -> {
            String text = i > 9 ? null : TEXTS[1];
            return new StringBuilder().append(text).append(text).toString();
        });
        check("null in the constructor", i -> {
            String text = i > 9 ? null : TEXTS[1];
            return new StringBuilder(text).append(i).toString();
        });
        check("a piece with an effect", i -> new StringBuilder().append(counted()).append(TEXTS[i]).toString());
        check("a chain as a piece",
                i -> new StringBuilder().append(new StringBuilder().append(i).toString()).append(i).toString());
        Check.print("calls", calls);
    }
}
