import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Provokes one rule of promotion. The sizes suit an eden of 32 MB, survivor spaces of 4 MB and 80 MB of old.
 *
 * <p>Usage: {@code java -Xms120m -Xmx120m -Xmn40m Promotion age|dynamic|overflow|large|guarantee|failure [seconds]}
 */
public class Promotion {
    private static final int KB = 1024;
    private static final List<byte[]> kept = new ArrayList<>();
    private static volatile Object garbage;

    public static void main(String[] args) throws InterruptedException {
        System.gc(); // Moves what the start has left to old, out of the way.
        switch (args[0]) {
            case "age" -> { keep(1, 32); collect(16); }
            case "dynamic" -> { keep(3, 32); collect(2); }
            case "overflow" -> { keep(12, 32); collect(1); }
            case "large" -> keep(6, 2048);
            case "guarantee" -> { fillOld(); collect(1); }
            case "failure" -> { fillOld(); keep(30, 32); collect(1); }
            default -> throw new IllegalArgumentException(args[0]);
        }
        System.out.println("done");
        if (args.length > 1) Thread.sleep(Long.parseLong(args[1]) * 1000);
    }

    private static void keep(int megabytes, int kilobytesEach) {
        for (int i = 0; i < megabytes * KB / kilobytesEach; i++) kept.add(new byte[kilobytesEach * KB]);
    }

    /** Leaves old less room than eden holds, with no young collection. */
    private static void fillOld() {
        for (int i = 0; i < 2; i++) {
            keep(30, 32);
            System.gc();
        }
    }

    /** Makes garbage until that has caused so many collections. */
    private static void collect(int count) {
        for (int i = 0; i < count; i++) {
            WeakReference<Object> witness = new WeakReference<>(new Object());
            while (!witness.refersTo(null)) garbage = new byte[32 * KB];
        }
    }
}
