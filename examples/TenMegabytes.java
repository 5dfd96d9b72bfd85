/** Holds one array of 10 MB for a minute, to be looked at with jmap -heap. */
public class TenMegabytes {
    static byte[] array;

    public static void main(String[] args) throws InterruptedException {
        System.gc(); // Empties eden of what the start has left there.
        array = new byte[10 << 20];
        System.out.println("allocated");
        Thread.sleep(60_000);
    }
}
