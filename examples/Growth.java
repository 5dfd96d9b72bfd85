/** Keeps 60 MB, then 15 MB of them, with a full collection after each step. */
public class Growth {
    static byte[][] kept = new byte[60][];

    public static void main(String[] args) {
        for (int i = 0; i < kept.length; i++) kept[i] = new byte[1 << 20];
        System.gc();
        kept = java.util.Arrays.copyOf(kept, 15);
        System.gc();
    }
}
