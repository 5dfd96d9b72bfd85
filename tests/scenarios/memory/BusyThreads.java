// Collections of both kinds among threads that allocate, contend, wait, intern and hold JNI critical sections.
// flags: -Xmx24m -Xmn1m
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

public class BusyThreads {
    static final int ITEMS = 3000;
    static final ArrayDeque<Item> QUEUE = new ArrayDeque<>();
    static final AtomicInteger INTACT = new AtomicInteger();

    record Item(String name, byte[] plain, byte[] packed, int hash) {}

    static void produce() throws InterruptedException {
        Deflater deflater = new Deflater(1);
        for (int i = 0; i < ITEMS; i++) {
            String name = "item ".concat(Integer.toString(i)).intern();
            byte[] plain = name.repeat(200).getBytes();
            byte[] packed = new byte[4000];
            deflater.reset();
            deflater.setInput(plain);
            deflater.finish();
            deflater.deflate(packed);
            synchronized (QUEUE) {
                while (QUEUE.size() == 50) {
                    QUEUE.wait();
                }
                QUEUE.add(new Item(name, plain, packed, plain.hashCode()));
                QUEUE.notifyAll();
            }
        }
    }

    static void consume() throws Exception {
        Inflater inflater = new Inflater();
        for (int i = 0; i < ITEMS; i++) {
            Item item;
            synchronized (QUEUE) {
                while ((item = QUEUE.poll()) == null) {
                    QUEUE.wait();
                }
                QUEUE.notifyAll();
            }
            byte[] unpacked = new byte[item.plain().length];
            inflater.reset();
            inflater.setInput(item.packed());
            synchronized (item) {
                inflater.inflate(unpacked);
                if (i % 500 == 0) {
                    System.gc();
                }
            }
            if (Arrays.equals(unpacked, item.plain()) && item.plain().hashCode() == item.hash()
                    && new String(item.name().toCharArray()).intern() == item.name()) {
                INTACT.incrementAndGet();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            threads.add(Check.start(BusyThreads::produce));
            threads.add(Check.start(BusyThreads::consume));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        Check.print("items intact", INTACT);
    }
}
