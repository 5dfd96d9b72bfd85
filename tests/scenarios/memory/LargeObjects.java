// Arrays that no generation could hold fit as long as the heap can, as with HotSpot's default collector.
// flags: -Xmx128m -XX:-UseSerialGC -XX:+UseG1GC
// flags: -Xms128m -Xmx128m -XX:-UseSerialGC -XX:+UseG1GC
public class LargeObjects {
    static final int MB = 1 << 20;

    static Object[] first;
    static byte[] second;

    /** Young objects, some of which only the large array refers to. */
    static long churn() {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            int slot = i % 500 * (first.length / 500);
            if (first[slot] instanceof long[] earlier) sum += earlier[99];
            long[] made = new long[100];
            made[99] = i;
            first[slot] = made;
        }
        return sum;
    }

    static int megabytesThatFit() {
        first = new Object[1024];
        int count = 0;
        try {
            for (; ; count++) first[count] = new byte[MB / 8 - 64];
        } catch (OutOfMemoryError e) {
            first = null;
        }
        return count / 8;
    }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            first = new Object[32 * MB / 4];
            second = new byte[64 * MB];
            Check.print("a quarter and a half", churn());
            second = null;
            first = null;
            first = new Object[108 * MB / 4];
            Check.print("one array of 108 MB", churn());
            Check.once("another", () -> new byte[32 * MB].length);
            first = null;
            Check.once("the whole heap", () -> new byte[(int) Runtime.getRuntime().maxMemory() - 32].length);
            Check.within("MB of small arrays afterwards", megabytesThatFit(), 105, 128);
        }
    }
}
