// Helpful NullPointerException messages for code without local variable names, and for unusual bytecode.
// jars: asm
// flags: -XX:-OmitStackTraceInFastThrow
// flags: -XX:-ShowCodeDetailsInExceptionMessages
import java.lang.invoke.MethodHandle;
import java.util.function.Function;

public class NullPointerMessages {
    static final String LENGTH = "; invokevirtual java/lang/String.length()I; pop";

    /** The code has the locals (String null, long 0, String[][] of nulls, int 0). */
    static void run(String code) throws Exception {
        Asm user = new Asm("public User", Asm.OBJECT).constructor()
                .field("static root", "LUser;").field("next", "LUser;").field("weight", "J").field("text", "Ljava/lang/String;")
                .method("static none()Ljava/lang/String;", "aconst_null; areturn")
                .method("static blank(Ljava/lang/StringBuilder;[Ljava/lang/Object;Ljava/lang/Long;)LUser;",
                        "new User; dup; invokespecial User.<init>()V; areturn")
                .method("static ring()LUser;",
                        "new User; dup; invokespecial User.<init>()V; dup; dup; putfield User.next LUser;; areturn")
                .method("own()V", "aload 0; getfield User.text Ljava/lang/String;" + LENGTH + "; return")
                .method("public static f(Ljava/lang/String;J[[Ljava/lang/String;I)V", code + "; return");
        MethodHandle f = new Asm.Loader(user).find("User", "f", void.class, String.class, long.class, String[][].class, int.class);
        Messages.of(code, () -> f.invoke((String) null, 0L, new String[300][300], 0));
    }

    public static void main(String[] args) throws Exception {
        String blank = "aconst_null; aconst_null; aconst_null; "
                + "invokestatic User.blank(Ljava/lang/StringBuilder;[Ljava/lang/Object;Ljava/lang/Long;)LUser;";
        run("aload 0" + LENGTH);
        run("aconst_null; astore 0; aload 0" + LENGTH);
        run("aload 0; astore 300; aload 300" + LENGTH);
        run("iload 4; ifne skip; aconst_null; astore 0; skip:; aload 0" + LENGTH);
        run("iload 4; ifeq skip; aconst_null; astore 0; goto end; skip:; nop; end:; aload 0" + LENGTH);
        run("aconst_null; athrow; nop");
        run("aload 0; monitorenter");
        run("aload 0; checkcast java/lang/Object; checkcast [I; arraylength");
        run("aload 0; iconst_1; swap; dup_x1; dup2_x1; pop; pop" + LENGTH);
        run("lconst_0; aload 0; dup_x2; pop; pop2" + LENGTH);
        run("iload 4; ifeq other; aconst_null; goto end; other:; aload 0; end:" + LENGTH);
        for (String index : new String[] {"iconst_3", "ldc 7", "iload 4", "iinc 4 1; iload 4", "iconst_1; iconst_1; iadd",
            "iconst_1; newarray int; iconst_0; iaload", "ldc 'ab; invokevirtual java/lang/String.length()I"}) {
            run("aload 3; iconst_0; aaload; " + index + "; aaload" + LENGTH);
        }
        run("getstatic User.root LUser;; lconst_1; putfield User.weight J");
        run("invokestatic User.none()Ljava/lang/String;" + LENGTH);
        run(blank + "; getfield User.next LUser;; getfield User.weight J");
        run(blank + "; invokevirtual User.own()V");
        for (int steps = 2; steps < 6; steps++) {
            run("invokestatic User.ring()LUser;" + "; getfield User.next LUser;".repeat(steps)
                    + "; getfield User.text Ljava/lang/String;" + LENGTH);
        }
        run("aconst_null; lconst_0; iconst_0; invokevirtual java/lang/Object.wait(JI)V");
        run("aconst_null; aconst_null; invokevirtual java/lang/StringBuilder.append(Ljava/lang/StringBuffer;)Ljava/lang/StringBuilder;");
        run("aconst_null; invokeinterface java/lang/Runnable.run()V");
        run("try from to handler; from:; iconst_1; iload 4; idiv; pop; to:; return; handler:; pop; aload 0" + LENGTH);
        for (String kind : "b c s i l f d a".split(" ")) {
            String zero = kind.equals("a") ? "aconst_null" : "lfd".contains(kind) ? kind + "const_0" : "iconst_0";
            run("aconst_null; iconst_0; " + kind + "aload");
            run("aconst_null; iconst_0; " + zero + "; " + kind + "astore");
        }

        Function<String, Integer> hidden = String::length;
        Messages.of("in a hidden frame", () -> hidden.apply(null));
        Messages.of("made by the program", () -> {
            throw new NullPointerException();
        });
        Messages.of("made by reflection", () -> {
            throw NullPointerException.class.getConstructor().newInstance();
        });
        Messages.of("in a native method", () -> System.arraycopy(null, 0, args, 0, 0));
        Messages.of("with a new trace", () -> {
            try {
                hidden.apply(System.getProperty("absent").trim());
            } catch (NullPointerException e) {
                throw e.fillInStackTrace();
            }
        });
    }
}
