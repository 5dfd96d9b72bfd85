/** Interned strings are ordinary heap objects: the table holds the first one that it is given, and holds it weakly. */
public class Interning {
    public static void main(String[] args) {
        String built = new StringBuilder("inter").append("ned").toString();
        System.out.println("the first is kept, not copied: " + (built.intern() == built));
        String again = new String(built);
        System.out.println("a second gives way to it: " + (again.intern() == built));

        String padding = "x".repeat(100);
        for (int i = 0; i < 300_000; i++) (padding + i).intern();
        System.out.println("30 MB of dropped strings interned");
    }
}
