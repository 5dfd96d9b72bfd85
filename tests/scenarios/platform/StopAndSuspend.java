// Thread.stop(), suspend() and resume() on threads that compute, sleep, wait and park.
// flags: -Xmixed
// flags: -Xint
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

@SuppressWarnings({"deprecation", "removal"})
public class StopAndSuspend {
    static final Object LOCK = new Object();
    static volatile long steps;
    static volatile String outcome;

    static void count() {
        while (true) {
            steps++;
        }
    }

    static long recurse(int depth) {
        steps++;
        return depth == 0 ? 1 : recurse(depth - 1) + recurse(depth - 1);
    }

    static void countLocked() {
        synchronized (LOCK) {
            count();
        }
    }

    static void await() throws InterruptedException {
        synchronized (LOCK) {
            while (true) {
                LOCK.wait();
            }
        }
    }

    static void park() {
        while (true) {
            LockSupport.park();
        }
    }

    static Thread start(Check.Action action) {
        Thread thread = new Thread(() -> outcome = Check.attempt(action) + ", locked: " + Thread.holdsLock(LOCK));
        thread.start();
        return thread;
    }

    /** Enough for the code to be compiled. */
    static void awaitSteps() throws InterruptedException {
        for (long goal = steps + 1_000_000; steps < goal; ) {
            Thread.sleep(1);
        }
    }

    static void stop(String label, Thread thread) throws InterruptedException {
        thread.stop();
        thread.join();
        Check.print(label, outcome);
    }

    static void stopBusy(String label, Check.Action action) throws InterruptedException {
        Thread thread = start(action);
        awaitSteps();
        thread.suspend();
        Thread.sleep(20);
        long before = steps;
        System.gc();
        Thread.sleep(20);
        Check.print(label + ", steps while suspended", steps - before);
        thread.resume();
        awaitSteps();
        stop(label, thread);
    }

    static void stopIdle(String label, Check.Action action) throws InterruptedException {
        Thread thread = start(action);
        while (thread.getState() != Thread.State.WAITING && thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }
        stop(label, thread);
    }

    public static void main(String[] args) throws Exception {
        stopBusy("loop", StopAndSuspend::count);
        stopBusy("recursion", () -> recurse(60));
        stopBusy("loop with a lock", StopAndSuspend::countLocked);
        stopIdle("sleep", () -> Thread.sleep(600_000));
        stopIdle("wait", StopAndSuspend::await);
        stopIdle("park", StopAndSuspend::park);
        Check.print("itself", Check.attempt(() -> Thread.currentThread().stop()));

        Thread suspended = start(StopAndSuspend::count);
        awaitSteps();
        suspended.suspend();
        stop("while suspended", suspended);
        Check.print("ended", Check.attempt(suspended::stop));

        Thread unborn = new Thread(() -> outcome = "ran");
        outcome = "did not run";
        unborn.stop();
        unborn.start();
        unborn.join();
        Check.print("before its start", outcome);

        CountDownLatch resumed = new CountDownLatch(1);
        Thread self = start(() -> {
            Thread.currentThread().suspend();
            resumed.countDown();
        });
        Thread.sleep(20);
        Check.print("suspended itself", resumed.getCount());
        while (self.isAlive()) {
            self.resume();
            self.join(1);
        }
        Check.print("resumed", resumed.getCount());
    }
}
