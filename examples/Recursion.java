/** Recurses with a lock held until the stack is full. Try it with different values of -Xss. */
public class Recursion {
    private static int depth;

    private static synchronized void descend() {
        depth++;
        descend();
    }

    public static void main(String[] args) {
        try {
            descend();
        } catch (StackOverflowError e) {
            System.out.println(e + " at depth " + depth + ", lock held: " + Thread.holdsLock(Recursion.class));
        }
    }
}
