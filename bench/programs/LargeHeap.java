import java.util.SplittableRandom;

/**
 * Keeps the megabytes of its argument alive in small linked objects, replaces a third of them at random, and checks them all.
 * It says "filled" and "checked", and before it ends waits for a line, so that tools can look at it.
 */
public class LargeHeap {
    record Node(Node next, long[] values) {}

    static final int CHAIN = 8;
    static final int VALUES = 12;
    /** On Siphon. */
    static final int CHAIN_BYTES = CHAIN * (16 + 16 + 8 * VALUES);

    static Node chain(int index) {
        Node node = null;
        for (int depth = 0; depth < CHAIN; depth++) {
            node = new Node(node, new long[VALUES]);
            node.values[depth] = index;
        }
        return node;
    }

    public static void main(String[] args) throws Exception {
        Node[] chains = new Node[(int) ((Long.parseLong(args[0]) << 20) / CHAIN_BYTES)];
        for (int i = 0; i < chains.length; i++) chains[i] = chain(i);
        System.out.println("filled");
        new SplittableRandom(1).ints(chains.length / 3, 0, chains.length).forEach(i -> chains[i] = chain(i));
        for (int i = 0; i < chains.length; i++) {
            Node node = chains[i];
            for (int depth = CHAIN - 1; depth >= 0; depth--, node = node.next) {
                if (node.values[depth] != i) throw new AssertionError("chain " + i + " is damaged");
            }
        }
        System.out.println("checked");
        System.in.read();
        java.lang.ref.Reference.reachabilityFence(chains);
    }
}
