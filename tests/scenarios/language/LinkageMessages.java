// The messages of the errors that resolution, access control and method selection throw, the first time and again.
// jars: asm
import java.lang.invoke.MethodHandle;

public class LinkageMessages {
    static Asm type(String declaration, String parent, String... interfaces) {
        return new Asm(declaration, parent, interfaces).constructor();
    }

    static Asm contract(String name, String... interfaces) {
        return new Asm("public abstract interface " + name, Asm.OBJECT, interfaces);
    }

    static String make(String name) {
        return "new " + name + "; dup; invokespecial " + name + ".<init>()V; ";
    }

    static final Asm[] LIBRARY = {
        type("public lib/T", Asm.OBJECT)
                .field("public static shared", "I").field("public own", "I").field("private static secret", "I")
                .field("protected family", "I").field("static local", "I")
                .field("public static final fixed", "I").field("public final set", "I")
                .method("public static s(I[JLjava/lang/String;)[[I", "aconst_null; areturn").method("public v()V", "return")
                .method("protected static p()V", "return").method("private static q()V", "return")
                .method("static r()V", "return")
                .method("public static late()V", "iconst_1; putstatic lib/T.fixed I; return")
                .method("public later()V", "aload 0; iconst_1; putfield lib/T.set I; return"),
        type("public lib/Sub", "lib/T"),
        new Asm("public lib/NoConstructor", "lib/T"),
        type("lib/Internal", Asm.OBJECT),
        type("abstract lib/AbstractInternal", Asm.OBJECT),
        new Asm("abstract interface lib/Private", Asm.OBJECT),
        type("public ExtendsInternal", "lib/Internal"),
        type("public ExtendsAbstractInternal", "lib/AbstractInternal"),
        type("public ImplementsPrivate", Asm.OBJECT, "lib/Private"),
        type("public ExtendsUnexported", "sun/nio/ch/Net"),
        type("public ImplementsUnexported", Asm.OBJECT, "sun/nio/ch/DirectBuffer"),
        type("public ExtendsMagic", "jdk/internal/reflect/MagicAccessorImpl"),
        type("public abstract Abstract", Asm.OBJECT).method("public abstract v()V", null),
        type("public Concrete", "Abstract").method("public up()V", "aload 0; invokespecial Abstract.v()V; return"),
        type("public abstract Reabstracts", "lib/T").method("public abstract v()V", null),
        type("public BelowReabstracts", "Reabstracts"),
        contract("I").method("public abstract v()V", null).method("public static s()V", "return"),
        contract("Left").method("public v()V", "return"),
        contract("Right").method("public v()V", "return"),
        contract("Hides", "Left").method("public abstract v()V", null),
        type("public Lacks", Asm.OBJECT, "I"),
        type("public Conceals", Asm.OBJECT, "I").method("v()V", "return"),
        type("public Keeps", Asm.OBJECT, "I").method("private v()V", "return"),
        type("public InheritsAbstract", "Abstract", "I"),
        type("public Torn", Asm.OBJECT, "Left", "Right"),
        type("public Hidden", Asm.OBJECT, "Hides"),
    };

    static void link(String label, String code) throws Exception {
        Asm[] classes = java.util.Arrays.copyOf(LIBRARY, LIBRARY.length + 1);
        classes[LIBRARY.length] = new Asm(49, 0, "public User", Asm.OBJECT).method("public static f()V", code + "; return");
        MethodHandle f = new Asm.Loader(classes).find("User", "f", void.class);
        Messages.of(label, () -> f.invoke());
        Messages.of(label + ", again", () -> f.invoke());
    }

    /** Has its own class Shared, as its parent has. */
    static final class Child extends ClassLoader {
        Child(ClassLoader parent) {
            super("child", parent);
        }

        Class<?> define(Asm source) {
            byte[] bytes = source.bytes();
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static void constrain(String label, String code) throws Exception {
        Asm shared = type("public lib/Shared", Asm.OBJECT);
        ClassLoader parent = new Asm.Loader(shared, type("public lib/Api", Asm.OBJECT)
                .field("public static value", "Llib/Shared;").method("public static take([Llib/Shared;)V", "return"));
        parent.loadClass("lib.Shared");
        Child child = new Child(parent);
        child.define(shared);
        Class<?> user = child.define(new Asm("public app/User", Asm.OBJECT).method("public static f()V", code + "; return"));
        Messages.of(label, () -> user.getMethod("f").invoke(null));
    }

    public static void main(String[] args) throws Exception {
        link("missing class", "new a/Missing");
        link("missing field", "getstatic lib/Sub.gone I");
        link("missing method", "aconst_null; lconst_0; invokevirtual lib/Sub.v(J)[Ljava/lang/String;");
        link("missing array method", "aconst_null; invokevirtual [I.gone()V");
        link("missing interface method", "aconst_null; invokeinterface I.gone()V");
        link("protected Object method on an interface", "aconst_null; invokeinterface I.finalize()V");
        link("inherited constructor", make("lib/NoConstructor") + "pop");
        link("instance field as static", "getstatic lib/Sub.own I");
        link("static field as instance", "aconst_null; getfield lib/Sub.shared I");
        link("instance method as static", "invokestatic lib/Sub.v()V");
        link("static method as virtual", "aconst_null; invokevirtual lib/Sub.late()V");
        link("static method as interface", "aconst_null; invokeinterface I.s()V");
        link("class as interface", "aconst_null; invokeinterface lib/T.v()V");
        link("interface as class", "aconst_null; invokevirtual I.v()V");
        link("interface method by a class constant", "invokestatic I.s()V");
        link("private field", "getstatic lib/Sub.secret I");
        link("protected field", "aconst_null; getfield lib/Sub.family I");
        link("package field", "getstatic lib/T.local I");
        link("private method", "invokestatic lib/Sub.q()V");
        link("protected method", "invokestatic lib/T.p()V");
        link("package method", "invokestatic lib/T.r()V");
        link("JDK's private field", "aconst_null; getfield java/lang/String.hash I");
        link("invokeBasic", "aconst_null; invokevirtual java/lang/invoke/MethodHandle.invokeBasic()V");
        link("final static field", "iconst_1; putstatic lib/Sub.fixed I");
        link("final field", "aconst_null; iconst_1; putfield lib/T.set I");
        link("final static field, late", "invokestatic lib/T.late()V");
        link("final field, late", make("lib/T") + "invokevirtual lib/T.later()V");
        link("package class", "new lib/Internal");
        link("package element class", "iconst_0; anewarray [Llib/Internal;");
        link("JDK's package class", "new java/lang/Shutdown");
        link("unexported package", "invokestatic jdk/internal/misc/VM.isBooted()Z");
        link("abstract class", "new Abstract");
        link("interface", "new I");
        link("Class", "new java/lang/Class");
        for (String name : new String[] {"ExtendsInternal", "ExtendsAbstractInternal", "ImplementsPrivate",
            "ExtendsUnexported", "ImplementsUnexported", "ExtendsMagic"}) {
            link(name, "new " + name);
        }
        link("abstract virtual", make("Concrete") + "invokevirtual Abstract.v()V");
        link("abstract override", make("BelowReabstracts") + "invokevirtual lib/T.v()V");
        link("abstract super", make("Concrete") + "invokevirtual Concrete.up()V");
        link("not an implementation", make("lib/T") + "invokeinterface I.v()V");
        link("Object method, not an implementation", make("lib/T") + "invokeinterface I.hashCode()I");
        link("no implementation", make("Lacks") + "invokeinterface I.v()V");
        link("no implementation, virtual", make("Lacks") + "invokevirtual Lacks.v()V");
        link("package implementation", make("Conceals") + "invokeinterface I.v()V");
        link("private implementation", make("Keeps") + "invokeinterface I.v()V");
        link("abstract implementation", make("InheritsAbstract") + "invokeinterface I.v()V");
        link("conflicting defaults", make("Torn") + "invokeinterface Left.v()V");
        link("conflicting defaults, virtual", make("Torn") + "invokevirtual Torn.v()V");
        link("hidden default", make("Hidden") + "invokeinterface Left.v()V");
        link("hidden default, virtual", make("Hidden") + "invokevirtual Hidden.v()V");
        link("cast", make("lib/T") + "checkcast [Ljava/sql/Date;");
        link("cast within a module", "iconst_0; newarray int; checkcast java/lang/String");
        constrain("field constraint", "getstatic lib/Api.value Llib/Shared;; pop");
        constrain("method constraint", "aconst_null; invokestatic lib/Api.take([Llib/Shared;)V");
    }
}
