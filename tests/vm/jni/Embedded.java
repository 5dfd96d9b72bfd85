/** What embedder.c runs. */
public class Embedded {
    static int add(int first, int second) {
        System.out.println(Thread.currentThread().getName() + " adds for " + System.getProperty("host"));
        return first + second;
    }

    /** DestroyJavaVM waits for the worker, then runs the hook, and does not wait for the daemon. */
    static void leaveWork() {
        Thread main = Thread.currentThread();
        Thread daemon = new Thread(() -> {
            while (true) new StringBuilder().append(System.nanoTime());
        });
        daemon.setDaemon(true);
        daemon.start();
        new Thread(() -> {
            try {
                main.join();
                System.out.println("worker ends");
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }).start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook runs")));
    }
}
