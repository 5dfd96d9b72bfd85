// A compiled counting loop that runs for minutes must not keep a collection waiting.
// flags: -XX:+UseCountedLoopSafepoints
// timeout: 20
public class LongLoops {
    static volatile double result;

    static double churn(int rounds) {
        double value = 1;
        for (int i = 0; i < rounds; i++) value = Math.sqrt(Math.sqrt(Math.sqrt(Math.sqrt(value + i)) / 3) / 5) / 7;
        return value;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20_000; i++) result = churn(100);
        Thread worker = new Thread(() -> result = churn(Integer.MAX_VALUE));
        worker.setDaemon(true);
        worker.start();
        Thread.sleep(200);
        System.gc();
        Check.print("still counting after the collection", worker.isAlive());
    }
}
