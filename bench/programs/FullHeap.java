import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Fills the heap as a cache of sessions would, and then answers "done" to each line until its input ends. */
public class FullHeap {
    record Item(long id, int quantity, double price) {}

    record Session(String user, List<Item> items, byte[] state) {}

    /** The average on HotSpot. Every VM gets the same objects, whatever their size there. */
    static final int SESSION_BYTES = 476;
    static final Map<Long, Session> sessions = new HashMap<>();

    public static void main(String[] args) throws Exception {
        SplittableRandom random = new SplittableRandom(1);
        for (long id = (Long.parseLong(args[0]) << 20) / SESSION_BYTES; id > 0; id--) {
            List<Item> items = new ArrayList<>(4);
            for (int i = random.nextInt(5); i > 0; i--) items.add(new Item(id, i, 9.5));
            sessions.put(id, new Session("user" + id, items, new byte[random.nextInt(360)]));
        }
        System.gc(); // So that no measured pause is the first to touch the memory of the old generation.
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        do {
            System.out.println("done");
        } while (input.readLine() != null);
    }
}
