/** Which chains of calls on a builder make their string at once. The scenario BuilderChains checks more results. */
public class Concatenation {
    String name = "name";

    // IR after build: 1 NewArray
    // IR after build: no NewInstance java/lang/StringBuilder
    // IR after build: 3 CallLeaf
    String describe(int count) {
        return new StringBuilder().append(name).append('=').append(count).toString();
    }

    // IR after build: no NewInstance java/lang/StringBuilder
    static String twice(String text) {
        return new StringBuilder().append(text).append(text).toString();
    }

    String nextName() {
        return name;
    }

    /** A call could not be made again after a deoptimisation. */
    // IR after build: 1 NewInstance java/lang/StringBuilder
    String describeNext() {
        return new StringBuilder().append(nextName()).append('=').toString();
    }

    // IR after dead-code: no LoadField
    // IR after dead-code: 1 Return 3373707
    static int hashOfConstant() {
        return "name".hashCode();
    }

    public static void main(String[] args) {
        Concatenation holder = new Concatenation();
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal("name=" + i, holder.describe(i));
            Expect.equal("name=", holder.describeNext());
            Expect.equal(3373707, hashOfConstant());
            Expect.equal("aa", twice("a"));
        }
        Expect.equal(true, twice("") == "");
    }
}
