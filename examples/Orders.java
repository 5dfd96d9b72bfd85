import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;

/**
 * A small service to watch with jps, jmap and jstat. It makes orders without end and keeps the latest, so eden fills,
 * survivors age and some reach the old generation.
 *
 * <p>Usage: {@code java Orders [seconds]}
 */
public class Orders {
    record Order(long number, int cents, byte[] receipt) {}

    private static final int KEPT = 10_000;
    private static final int PER_BATCH = 200;

    public static void main(String[] args) throws InterruptedException {
        long end = System.nanoTime() + (args.length > 0 ? Long.parseLong(args[0]) : 600) * 1_000_000_000L;
        Deque<Order> latest = new ArrayDeque<>();
        Random random = new Random(1);
        long orders = 0;
        System.out.println("Taking orders on " + System.getProperty("java.vm.name"));
        while (System.nanoTime() < end) {
            for (int i = 0; i < PER_BATCH; i++) {
                Order order = new Order(++orders, random.nextInt(10_000), new byte[500 + random.nextInt(1000)]);
                if (order.cents() >= 9_000) latest.addLast(order);
                if (latest.size() > KEPT) latest.removeFirst();
            }
            Thread.sleep(10);
        }
        System.out.println(orders + " orders taken");
    }
}
