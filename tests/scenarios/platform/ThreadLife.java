// A thread's states, interrupts, stack and end, as other threads see them.
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

public class ThreadLife {
    static void awaitState(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) {
            Thread.sleep(1);
        }
    }

    static void sleeper() {
        Check.print("sleep", Check.attempt(() -> Thread.sleep(600_000)));
        Check.print("still interrupted", Thread.interrupted());
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Check.print("main", Check.all(main, main.getId(), main.isDaemon(), main.getThreadGroup().getParent().getName()));

        Thread thread = new Thread(ThreadLife::sleeper, "sleeper");
        Check.print("new", Check.all(thread.getState(), thread.isAlive(), thread.getStackTrace()));
        thread.start();
        awaitState(thread, Thread.State.TIMED_WAITING);
        Check.print("top frame", thread.getStackTrace()[0]);
        Check.print("own frames", Arrays.stream(Thread.getAllStackTraces().get(thread))
                .filter(frame -> frame.getClassName().equals("ThreadLife")).toList());
        Check.print("second start", Check.attempt(thread::start));
        thread.interrupt();
        thread.join();
        Check.print("ended", Check.all(thread.getState(), thread.isAlive(), thread.getThreadGroup(), thread.getStackTrace()));
        Check.print("listed", Thread.getAllStackTraces().containsKey(thread));
        LockSupport.unpark(thread);

        Thread parked = Check.start(LockSupport::park);
        LockSupport.unpark(parked);
        parked.join();
        Check.print("negative sleep", Check.attempt(() -> Thread.sleep(-1)));
        main.interrupt();
        Check.print("interrupted before", Check.attempt(() -> Thread.sleep(0)));
        synchronized (thread) {
            Check.print("holds", Check.all(Thread.holdsLock(thread), Thread.holdsLock(main), Check.outcome(() -> Thread.holdsLock(null))));
        }

        Thread tiny = new Thread(null, () -> Check.attempt(() -> {
            Path name = Path.of("/proc/thread-self/comm");
            Check.print("native name", Files.readString(name).trim());
            Thread.currentThread().setName("renamed");
            Check.print("native name", Files.readString(name).trim());
        }), "a name of more than fifteen letters", 1);
        tiny.start();
        tiny.join();

        Thread failing = new Thread(() -> {
            throw new IllegalStateException();
        });
        failing.setUncaughtExceptionHandler((ended, thrown) -> {
            Check.print("uncaught", Check.all(thrown, ended.isAlive()));
            throw new AssertionError("in the handler");
        });
        failing.start();
        failing.join();
    }
}
