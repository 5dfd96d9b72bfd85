import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;

/** Defines renamed copies of one class. Arguments: how many, milliseconds to wait first, a name for a hidden one. */
public class ManyClasses extends ClassLoader {
    static byte[] renamed(String bytes, String name) {
        return bytes.replace("\0\10Template", "\0\10" + name).getBytes(StandardCharsets.ISO_8859_1);
    }

    static String read(String name) throws Exception {
        return new String(getSystemResourceAsStream(name + ".class").readAllBytes(), StandardCharsets.ISO_8859_1);
    }

    public static void main(String[] args) throws Exception {
        // Enough compiling for the cache to be worth saving.
        for (int i = 0; i < 600; i++) String.format("%5d", i);
        Thread.sleep(Long.parseLong(args[1]));
        ManyClasses loader = new ManyClasses();
        String template = read("Template");
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            String name = "C" + (1_000_000 + i);
            byte[] bytes = renamed(template.replace("LTemplate;", "L" + name + ";"), name);
            Class.forName(loader.defineClass(name, bytes, 0, bytes.length).getName(), true, loader);
        }
        try {
            if (args.length > 2) MethodHandles.lookup().defineHiddenClass(renamed(template, args[2]), true);
            System.out.println("defined");
        } catch (VerifyError e) {
            System.out.println("rejected");
        }
    }
}

/** Large enough for its verdict to be kept. It is valid only under the name that its descriptor has. */
class Template {
    static final String LINE = "0123456789012345678901234567890123456789012345678901234567890123456789";
    static final String PAGE = LINE + LINE + LINE + LINE + LINE + LINE + LINE + LINE;
    static final String BOOK = PAGE + PAGE + PAGE + PAGE + PAGE;

    Template self() {
        return this;
    }
}
