// Threads that fight over a few locks while others hash them, wait on them, nest them deeply and collect.
import java.util.concurrent.atomic.AtomicInteger;

public class ContendedLocks {
    static final int THREADS = 6;
    static final int ROUNDS = 60_000;

    static final class Cell {
        long count;
        volatile int hash;
    }

    static final Cell[] CELLS = {new Cell(), new Cell(), new Cell()};
    static final AtomicInteger CHANGED_HASHES = new AtomicInteger();
    static volatile Cell fresh = new Cell();
    static int tokens;

    static void nest(Cell cell, int depth) {
        synchronized (depth % 3 == 0 ? cell : new Object()) {
            if (depth == 0) cell.count++;
            else nest(cell, depth - 1);
        }
    }

    static void work(int seat) throws InterruptedException {
        for (int round = 0; round < ROUNDS; round++) {
            Cell cell = CELLS[(round + seat) % CELLS.length];
            synchronized (cell) {
                long seen = cell.count;
                if (round % 4096 == 0) Thread.sleep(1);
                cell.count = seen + 1;
            }
            if (round % 1000 == 0) nest(cell, 60);

            // A first hash races with another thread's release.
            Cell shared = fresh;
            if (seat % 2 == 0) {
                synchronized (shared) {
                    shared.count++;
                }
            } else {
                int hash = shared.hashCode();
                if (shared.hash != 0 && shared.hash != hash) CHANGED_HASHES.incrementAndGet();
                shared.hash = hash;
                if (round % 4 == 0) fresh = new Cell();
            }

            if (round % 500 != 0) continue;
            synchronized (CELLS) {
                while (seat % 2 == 0 && tokens == 0) CELLS.wait();
                tokens += seat % 2 == 0 ? -1 : 1;
                CELLS.notifyAll();
            }
            if (round % 20_000 == 0) System.gc();
        }
    }

    public static void main(String[] args) throws Throwable {
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int seat = i;
            threads[i] = Check.start(() -> work(seat));
        }
        for (Thread thread : threads) thread.join();
        for (Cell cell : CELLS) Check.print("count", cell.count);
        Check.print("tokens left", tokens);
        Check.print("hashes that changed", CHANGED_HASHES.get());
    }
}
