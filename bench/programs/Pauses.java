import java.util.Random;

/**
 * Keeps the given number of megabytes alive in trees, and runs collections for bench/pauses to read in the log. Before
 * each full one a sixteenth of the trees die, all over the heap, so that nearly all of the rest has to move. The young
 * ones all have as many survivors, which hang from all over the old generation.
 */
public class Pauses {
    static final int HEIGHT = 7;
    static final int PAYLOAD_BYTES = 48;
    static final int TREE_BYTES = ((1 << HEIGHT) - 1) * 24 + (1 << HEIGHT - 1) * (16 + PAYLOAD_BYTES);
    static final int SURVIVING_TREES = (4 << 20) / TREE_BYTES;
    static final int GARBAGE_ARRAYS = 64 << 10;

    record Node(Node left, Node right, byte[] payload) {}

    static volatile Object garbage;

    static Node grow(int height) {
        if (height == 1) return new Node(null, null, new byte[PAYLOAD_BYTES]);
        return new Node(grow(height - 1), grow(height - 1), null);
    }

    static void collectYoung(Node[] trees) {
        Random random = new Random(1);
        for (int round = 0; round < 16; round++) {
            for (int i = 0; i < SURVIVING_TREES; i++) trees[random.nextInt(trees.length)] = grow(HEIGHT);
            for (int i = 0; i < GARBAGE_ARRAYS; i++) garbage = new byte[944];
        }
    }

    public static void main(String[] args) {
        Node[] trees = new Node[(int) ((Long.parseLong(args[0]) << 20) / TREE_BYTES)];
        for (int i = 0; i < trees.length; i++) trees[i] = grow(HEIGHT);
        // So that the pauses that count do not include the first touch of a page.
        collectYoung(trees);

        for (int round = 0; round < Integer.parseInt(args[1]); round++) {
            System.out.println("refill");
            for (int i = round; i < trees.length; i += 16) trees[i] = grow(HEIGHT);
            System.out.println("full");
            System.gc();
        }
        System.out.println("young");
        collectYoung(trees);
    }
}
