// Loops with several ways in, as Kotlin's coroutines have: seeded random jumps between blocks that share a budget.
// jars: asm
// flags: -Xbatch -XX:CompileThreshold=50
import java.lang.invoke.MethodHandles;
import java.util.Random;
import java.util.function.IntBinaryOperator;

public class TangledLoops {
    /** Local 1 is the value, and local 2 the number of blocks still to run. */
    static String code(Random random, int blocks) {
        StringBuilder code = new StringBuilder();
        for (int block = 0; block < blocks; block++) {
            code.append("b%d:; iinc 2 -1; iload 2; iflt done; iload 1; ldc %d; imul; ldc %d; iadd; istore 1; "
                    .formatted(block, random.nextInt() | 1, block + 1));
            for (int jump = random.nextInt(2); jump < 2; jump++) {
                code.append("iload 1; ldc %d; iand; ifeq b%d; ".formatted(1 << 8 + random.nextInt(20), random.nextInt(blocks)));
            }
        }
        return code + "goto b" + random.nextInt(blocks) + "; done:; iload 1; ireturn";
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(3);
        for (int program = 0; program < 60; program++) {
            byte[] bytes = new Asm("public Tangle" + program, Asm.OBJECT, "java/util/function/IntBinaryOperator").constructor()
                    .method("public applyAsInt(II)I", code(random, 3 + program % 6)).bytes();
            var tangle = (IntBinaryOperator) MethodHandles.lookup().defineClass(bytes).getConstructor().newInstance();
            long sum = program % 2 == 0 ? tangle.applyAsInt(program, 20_000) : 0;
            for (int call = 0; call < 300; call++) sum = sum * 31 + tangle.applyAsInt(call, 40);
            Check.print("program " + program, sum);
        }
    }
}
