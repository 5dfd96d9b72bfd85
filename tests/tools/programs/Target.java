import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;

/** A VM for the tools to look at. It obeys one word a line, answers "done" to each, and ends with its input. */
public class Target {
    static final class Marker {}

    static final List<Object> kept = new ArrayList<>();
    static final Semaphore crowd = new Semaphore(0);
    static Object sink;

    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String word = "start"; word != null; word = input.readLine()) {
            obey(word);
            System.out.println("done");
        }
    }

    static void obey(String word) throws Exception {
        switch (word) {
            case "start":
                break;
            case "allocate":
                kept.add(new byte[10 << 20]);
                break;
            case "mark":
                for (int i = 0; i < 1234; i++) kept.add(new Marker());
                break;
            case "churn":
                for (int i = 0; i < 100_000; i++) sink = new byte[1000];
                break;
            case "drop":
                kept.clear();
                break;
            case "collect":
                System.gc();
                break;
            case "deadlock":
                deadlock();
                break;
            case "crowd":
                for (int i = 0; i < 2000; i++) daemon("one of a crowd", crowd::acquireUninterruptibly);
                break;
            case "disperse":
                crowd.release(Integer.MAX_VALUE);
                break;
            default:
                throw new IllegalArgumentException(word);
        }
    }

    /** One thread holds a monitor and wants a ReentrantLock; the other does the reverse. */
    static void deadlock() throws InterruptedException {
        Object monitor = new Marker();
        ReentrantLock lock = new ReentrantLock();
        CyclicBarrier bothHold = new CyclicBarrier(2);
        Thread left = daemon("left", () -> {
            synchronized (monitor) {
                await(bothHold);
                lock.lock();
            }
        });
        Thread right = daemon("right\u001b[31m", () -> {
            lock.lock();
            await(bothHold);
            synchronized (monitor) {
                sink = monitor;
            }
        });
        while (!lock.hasQueuedThread(left) || left.getState() != Thread.State.WAITING
                || right.getState() != Thread.State.BLOCKED) {
            Thread.sleep(5);
        }
    }

    static Thread daemon(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void await(CyclicBarrier barrier) {
        try {
            barrier.await();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
