import java.util.ArrayList;
import java.util.List;

/**
 * A program in good health, or with one of the troubles that jtop reports.
 *
 * <p>Usage: {@code java -Xmx128m Symptoms healthy|leak|overflow|metaspace|thrash|systemgc [seconds]}
 */
public class Symptoms {
    private static final int KB = 1024;
    private static final List<Object> kept = new ArrayList<>();
    private static Object[] recent = new Object[0];
    private static int next;
    private static volatile Object garbage;

    public static void main(String[] args) throws InterruptedException {
        Runnable work = switch (args[0]) {
            case "healthy" -> () -> discard(50);
            case "leak" -> Symptoms::leak;
            case "overflow" -> () -> holdBriefly(600, KB, 32 * KB);
            case "metaspace" -> Symptoms::keepClasses;
            case "thrash" -> Symptoms::thrash;
            case "systemgc" -> Symptoms::collectNowAndThen;
            default -> throw new IllegalArgumentException(args[0]);
        };
        long start = System.nanoTime();
        long steps = 100 * (args.length > 1 ? Long.parseLong(args[1]) : 60);
        for (long step = 0; step < steps; step = (System.nanoTime() - start) / 10_000_000) {
            work.run();
            if (!args[0].equals("thrash")) Thread.sleep(10);
        }
    }

    private static void discard(int kilobytes) {
        for (int i = 0; i < kilobytes; i++) garbage = new byte[KB];
    }

    /** Each new array takes the place of the oldest. */
    private static void holdBriefly(int count, int size, int places) {
        if (recent.length != places) recent = new Object[places];
        for (int i = 0; i < count; i++) recent[next++ % places] = new byte[size];
    }

    /** Sessions live long enough to reach old, and one in twelve is never let go. */
    private static void leak() {
        discard(1500);
        holdBriefly(11, 15 * KB, 1000);
        kept.add(new byte[15 * KB]);
    }

    private static void keepClasses() {
        for (int i = 0; i < 25; i++) kept.add(new Plugin.Loader().define());
    }

    /** The live data takes three quarters of the heap, and is replaced at full speed. */
    private static void thrash() {
        holdBriefly(10_000, 112, (int) (Runtime.getRuntime().maxMemory() * 3 / 4 / 132));
        next %= recent.length;
    }

    private static void collectNowAndThen() {
        discard(50);
        if (++next % 50 == 0) System.gc();
    }
}
