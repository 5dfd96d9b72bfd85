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

    static void grind(float[] values) {
        for (int i = 0; i < values.length; i++) values[i] = (float) Math.sqrt(values[i] + 7) / 3;
    }

    /** A collection cuts the vector loop short, and the rest must go on from there. */
    static void interruptedVectors() throws InterruptedException {
        for (int i = 0; i < 3000; i++) grind(new float[100]);
        float[] values = new float[3_000_000];
        Thread worker = Check.start(() -> {
            for (int i = 0; i < 40; i++) {
                java.util.Arrays.fill(values, 2);
                grind(values);
                for (float value : values) {
                    if (value != 1) Check.print("wrong", value);
                }
            }
        });
        for (; worker.isAlive(); Thread.sleep(3)) System.gc();
        Check.print("ground", values[values.length - 1]);
    }

    public static void main(String[] args) throws Exception {
        interruptedVectors();
        for (int i = 0; i < 20_000; i++) result = churn(100);
        Thread worker = new Thread(() -> result = churn(Integer.MAX_VALUE));
        worker.setDaemon(true);
        worker.start();
        Thread.sleep(200);
        System.gc();
        Check.print("still counting after the collection", worker.isAlive());
    }
}
