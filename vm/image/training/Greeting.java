/** The least that a program does. */
public class Greeting {
    public static void main(String[] args) {
        System.out.println("Good morning");
        System.exit(0);
    }
}
