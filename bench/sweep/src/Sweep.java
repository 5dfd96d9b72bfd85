import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A group of cases, with the inputs that they share. Arguments: the group, milliseconds a case, the cases to run. */
abstract class Sweep {
    /** Gives the same result on every call and on every correct VM. */
    interface Case {
        long run() throws Throwable;
    }

    private static final long BATCH_NANOS = 1_000_000;
    private static long caseNanos;
    private static List<String> wanted;

    /** An object stored here must really be made, and one read from here is of no known class. */
    static Object escaped;

    final Random random = new Random(1);
    final int[] ints = random.ints(1000).toArray();
    final long[] longs = random.longs(1000).toArray();
    final double[] doubles = random.doubles(1000).toArray();
    final String[] words = Stream.generate(() -> "word" + random.nextInt(1000)).limit(400).toArray(String[]::new);
    final String text = String.join(" ", words);
    final String wideText = text + "\u20ac";
    final byte[] bytes = new byte[16384];

    Sweep() {
        random.nextBytes(bytes);
    }

    /** Calls {@link #time} for each case. */
    abstract void cases() throws Throwable;

    static long count(boolean condition) {
        return condition ? 1 : 0;
    }

    /** Prints the time of one call in the quickest batch, which other work on the machine disturbs least. */
    static void time(String name, Case body) throws Throwable {
        if (!wanted.isEmpty() && !wanted.contains(name)) {
            return;
        }
        long result = body.run();
        double best = Double.MAX_VALUE;
        int calls = 1;
        // A batch that was kept waiting for a core or a compiler does not use up the case's time.
        for (long spent = 0; spent < caseNanos; ) {
            long start = System.nanoTime();
            for (int i = 0; i < calls; i++) {
                if (body.run() != result) {
                    throw new AssertionError(name + " changed its result");
                }
            }
            best = Math.min(best, (System.nanoTime() - start) / (double) calls);
            spent += best * calls;
            calls = (int) Math.min(2L * calls, 1 + (long) (BATCH_NANOS / best));
        }
        System.out.println(name + " " + best + " " + result);
    }

    public static void main(String[] args) throws Throwable {
        caseNanos = Long.parseLong(args[1]) * 1_000_000;
        wanted = Arrays.asList(args).subList(2, args.length);
        ((Sweep) Class.forName(args[0]).getDeclaredConstructor().newInstance()).cases();
    }
}
