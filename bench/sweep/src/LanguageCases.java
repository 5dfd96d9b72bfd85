import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What the language itself does: calls, allocation, casts, switches and exceptions. */
final class LanguageCases extends Sweep {
    record Pair(int number, String name) {}

    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    static final class Cell implements Cloneable {
        int number;
        Object next;

        @Override
        protected Cell clone() throws CloneNotSupportedException {
            return (Cell) super.clone();
        }
    }

    @SuppressWarnings("serial")
    static final class Failure extends RuntimeException {
        Failure(boolean hasTrace) {
            super(null, null, false, hasTrace);
        }
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int fail(int depth, boolean hasTrace) {
        if (depth == 0) {
            throw new Failure(hasTrace);
        }
        return fail(depth - 1, hasTrace) + 1;
    }

    static long catchFailure(int depth, boolean hasTrace) {
        try {
            return fail(depth, hasTrace);
        } catch (Failure e) {
            return 1;
        }
    }

    static int countArguments(Object... values) {
        return values.length + values[0].hashCode();
    }

    static long traceFrom(int depth) {
        return depth == 0 ? new Throwable().getStackTrace()[0].getLineNumber() : traceFrom(depth - 1);
    }

    @Override
    void cases() throws Throwable {
        time("recursion", () -> fibonacci(18));
        time("throw", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += catchFailure(5, false);
            }
            return sum;
        });
        time("throw-with-trace", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += catchFailure(5, true);
            }
            return sum;
        });
        time("throw-deep", () -> {
            long sum = 0;
            for (int i = 0; i < 10; i++) {
                sum += catchFailure(100, true);
            }
            return sum;
        });
        time("implicit-exception", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                try {
                    sum += ints[i + 950];
                } catch (ArrayIndexOutOfBoundsException e) {
                    sum++;
                }
            }
            return sum;
        });
        time("number-format-exception", () -> {
            long sum = 0;
            for (int i = 0; i < 50; i++) {
                try {
                    sum += Integer.parseInt(words[i]);
                } catch (NumberFormatException e) {
                    sum++;
                }
            }
            return sum;
        });
        time("stack-trace", () -> traceFrom(20));
        time("print-stack-trace", () -> {
            new Throwable().printStackTrace(new PrintWriter(new StringWriter()));
            return 0;
        });
        time("stack-walker", () -> StackWalker.getInstance().walk(Stream::count));
        StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        time("caller-class", () -> {
            long sum = 0;
            for (int i = 0; i < 10; i++) {
                sum += count(walker.getCallerClass() == Sweep.class);
            }
            return sum;
        });
        time("thread-stack-trace", () -> Thread.currentThread().getStackTrace().length);
        Cell cell = new Cell();
        time("clone", () -> {
            for (int i = 0; i < 1000; i++) {
                escaped = cell.clone();
            }
            return 0;
        });
        time("enum-values", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += Suit.values()[i & 3].ordinal();
            }
            return sum;
        });
        time("enum-value-of", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += Suit.valueOf(i % 2 == 0 ? "CLUBS" : "SPADES").ordinal();
            }
            return sum;
        });
        time("small-matrix", () -> {
            for (int i = 0; i < 100; i++) {
                escaped = new int[4][i & 7];
            }
            return 0;
        });
        time("small-cube", () -> {
            for (int i = 0; i < 100; i++) {
                escaped = new double[2][3][4];
            }
            return 0;
        });
        time("large-array", () -> {
            for (int i = 0; i < 10; i++) {
                escaped = new byte[100_000];
            }
            return 0;
        });
        time("small-arrays", () -> {
            for (int i = 0; i < 1000; i++) {
                escaped = new long[i & 31];
            }
            return 0;
        });
        time("varargs", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += countArguments(i, words, i + 1);
            }
            return sum;
        });
        time("boxing", () -> {
            Long sum = 0L;
            for (int i = 0; i < 1000; i++) {
                Integer box = i + 500;
                sum += box;
            }
            return sum;
        });
        time("box-doubles", () -> {
            for (double value : doubles) {
                escaped = value;
            }
            return 0;
        });
        time("identity-hash", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += count(new Object().hashCode() != 0);
            }
            return sum;
        });
        time("record-methods", () -> {
            long sum = 0;
            for (int i = 0; i < 400; i++) {
                sum += new Pair(i, words[i]).hashCode() + count(new Pair(i, words[i]).equals(new Pair(i, text)));
            }
            return sum;
        });
        time("record-to-string", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += new Pair(i, words[i]).toString().length();
            }
            return sum;
        });
        time("string-switch", () -> {
            long sum = 0;
            for (String word : words) {
                sum += switch (word) {
                    case "word1", "word20" -> 1;
                    case "word300" -> 2;
                    default -> 3;
                };
            }
            return sum;
        });
        Object[] mixed = {1, "a", 2.0, List.of(), new int[0], Map.of(), new ArrayList<>(), new StringBuilder()};
        time("interface-tests", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += count(mixed[i & 7] instanceof Collection) + count(mixed[i & 7] instanceof CharSequence);
            }
            return sum;
        });
        Object[] comparables = new Comparable<?>[400];
        time("array-stores", () -> {
            for (int i = 0; i < 400; i++) {
                comparables[i] = mixed[i % 3];
            }
            return 0;
        });
        time("capturing-lambda", () -> {
            for (String word : words) {
                escaped = (Supplier<String>) () -> word;
            }
            return 0;
        });
        time("weak-references", () -> {
            for (int i = 0; i < 1000; i++) {
                escaped = new WeakReference<>(new Object());
            }
            return 0;
        });
        WeakReference<String> weak = new WeakReference<>(text);
        time("reference-get", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += weak.get().length();
            }
            return sum;
        });
        time("reference-clear", () -> {
            for (int i = 0; i < 1000; i++) {
                new WeakReference<>(text).clear();
            }
            return 0;
        });
    }
}
