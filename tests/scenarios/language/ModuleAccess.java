// Readability and exports decide what bytecode may name, and they can change while the program runs.
// jars: asm
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

public class ModuleAccess {
    static final class Definer extends ClassLoader {
        private int users;

        Definer() {
            super("layer", ModuleAccess.class.getClassLoader());
        }

        Class<?> define(Asm source) {
            byte[] bytes = source.bytes();
            return defineClass(null, bytes, 0, bytes.length);
        }

        /** Runs the code in a new class, since a class remembers its failures. */
        void run(String label, String inPackage, String code) {
            Class<?> user = define(new Asm("public " + inPackage + "/User" + users++, Asm.OBJECT)
                    .method("static <clinit>()V", code + "; return"));
            Messages.of(label, () -> Class.forName(user.getName(), true, this));
        }
    }

    static ModuleLayer.Controller layer(ClassLoader loader, ModuleDescriptor... descriptors) {
        Set<ModuleReference> all = Arrays.stream(descriptors).map(descriptor -> new ModuleReference(descriptor, null) {
            @Override
            public ModuleReader open() {
                throw new UnsupportedOperationException();
            }
        }).collect(Collectors.toSet());
        ModuleFinder finder = new ModuleFinder() {
            @Override
            public Optional<ModuleReference> find(String name) {
                return all.stream().filter(each -> each.descriptor().name().equals(name)).findAny();
            }

            @Override
            public Set<ModuleReference> findAll() {
                return all;
            }
        };
        Configuration configuration = ModuleLayer.boot().configuration()
                .resolve(finder, ModuleFinder.of(), Arrays.stream(descriptors).map(ModuleDescriptor::name).toList());
        return ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> loader);
    }

    static ModuleDescriptor.Builder module(String name, String... packages) {
        return ModuleDescriptor.newModule(name).packages(Set.of(packages));
    }

    /** The new module is read and exported to by a module that outlives it. */
    static WeakReference<ClassLoader> shortLivedNeighbour(ModuleLayer.Controller controller, Module lib) {
        Definer loader = new Definer();
        Module guest = layer(loader, module("guest", "guest").build()).layer().findModule("guest").get();
        controller.addReads(lib, guest).addExports(lib, "lib.inner", guest);
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        Definer loader = new Definer();
        ModuleLayer.Controller controller = layer(loader,
                module("lib", "lib.inner").version("1.2").exports("lib").exports("lib.friends", Set.of("app")).build(),
                module("app", "app").requires("lib").build(),
                module("stranger", "stranger").build(),
                ModuleDescriptor.newOpenModule("open").packages(Set.of("open")).build());
        Module lib = controller.layer().findModule("lib").get();
        Module app = controller.layer().findModule("app").get();
        Module stranger = controller.layer().findModule("stranger").get();
        for (String name : List.of("lib/T", "lib/inner/T", "lib/friends/T", "open/T", "plain/T")) {
            Class<?> type = loader.define(new Asm("public " + name, Asm.OBJECT)
                    .method("public static f()V", "return").method("public static fail()V", "aconst_null; athrow"));
            Check.print(name, Check.all(type.getModule().getName(), type.arrayType().getModule().getName()));
        }

        String[] targets = {"lib", "lib/inner", "lib/friends", "open", "plain"};
        for (int round = 0; round < 2; round++) {
            for (String from : List.of("app", "stranger", "plain")) {
                for (String target : targets) {
                    loader.run(from + " uses " + target, from, "invokestatic " + target + "/T.f()V");
                }
            }
            controller.addReads(stranger, lib).addReads(app, loader.getUnnamedModule())
                    .addExports(lib, "lib.inner", app).addExports(lib, "lib.friends", loader.getUnnamedModule());
        }
        loader.run("unread JDK module", "app", "iconst_0; anewarray java/sql/Date; pop");
        loader.run("cast", "app", "iconst_0; anewarray lib/T; checkcast java/lang/String; pop");
        try {
            loader.loadClass("lib.T").getMethod("fail").invoke(null);
        } catch (ReflectiveOperationException e) {
            Check.print("frame", e.getCause().getStackTrace()[0]);
        }

        Messages.of("module twice", () -> layer(loader, module("lib", "other").build()));
        Messages.of("package twice", () -> layer(loader, module("second", "lib.inner").build()));
        Messages.of("package in use", () -> layer(loader, module("third", "plain").build()));
        Messages.of("prohibited package", () -> layer(loader, module("fourth", "java.mine").build()));

        Check.print("neighbour unloaded", Check.cleared(shortLivedNeighbour(controller, lib)));
        loader.run("afterwards", "stranger", "invokestatic lib/inner/T.f()V");
        Check.print("early mirrors", Check.all(int.class.getModule(), int[].class.getModule(), void.class.getModule(),
                Object[].class.getModule(), String.class.getModule()));
        Check.print("boot package", Check.all(String.class.getPackage().getName(), String.class.getPackage().isSealed(),
                Arrays.stream(Package.getPackages()).anyMatch(each -> each.getName().equals("java.util.stream"))));
    }
}
