import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Provokes an OutOfMemoryError, and carries on after it.
 *
 * <p>Usage: {@code java -Xmx32m RunningOut heap|array|direct|thrash}
 */
public class RunningOut {
    private static final int MB = 1 << 20;
    private static volatile Object garbage;

    public static void main(String[] args) {
        SoftReference<Object> cache = new SoftReference<>(new byte[MB]);
        List<Object> kept = new ArrayList<>(1 << 16);
        try {
            switch (args[0]) {
                case "heap" -> { while (true) kept.add(new byte[MB]); }
                case "array" -> kept.add(new long[Integer.MAX_VALUE]);
                case "direct" -> { while (true) kept.add(ByteBuffer.allocateDirect(MB)); }
                case "thrash" -> leakSlowly(kept);
                default -> throw new IllegalArgumentException(args[0]);
            }
        } catch (OutOfMemoryError e) {
            kept.clear();
            System.out.println(e);
            System.out.println("soft reference cleared: " + (cache.get() == null));
        }
    }

    /** Keeps one array in eight, so that each collection frees a little less than the last. */
    private static void leakSlowly(List<Object> kept) {
        for (int i = 0; ; i++) {
            garbage = new Object[1024];
            if (i % 8 == 0) kept.add(garbage);
        }
    }
}
