/** Neighbouring range checks and byte accesses merge. The scenario PackedBytes has the results of many more forms. */
public class PackedNumbers {
    int position;

    // IR after unrolling: 5 Guard
    // IR after final: 3 Guard
    // IR after final: 1 LoadRaw
    // IR after final: 1 ByteSwap
    // IR after final: no LoadElement
    static int readBig(byte[] b, int i) {
        return b[i] << 24 | (b[i + 1] & 255) << 16 | (b[i + 2] & 255) << 8 | b[i + 3] & 255;
    }

    // IR after final: 1 StoreRaw
    // IR after final: no ByteSwap
    // IR after final: no StoreElement
    // IR after final: 2 StoreField
    void writeLittle(byte[] b, long value) {
        for (int k = 0; k < 8; k++) b[position++] = (byte) (value >>> 8 * k);
    }

    // IR after final: 2 Guard
    static int constantIndices(int[] values) {
        return values[0] + values[1] + values[2];
    }

    // IR after final: 2 LoadElement
    static int overwritten(byte[] b, byte[] other) {
        int low = b[0] & 255;
        other[0] = 1;
        return low | b[1] << 8;
    }

    public static void main(String[] args) {
        byte[] bytes = new byte[12];
        PackedNumbers out = new PackedNumbers();
        for (int i = 0; i < Expect.HOT; i++) {
            out.position = 1;
            out.writeLittle(bytes, 0xF1020304_05060708L);
            Expect.equal(9, out.position);
            Expect.equal(0x08070605, readBig(bytes, 1));
            Expect.equal(0x040302F1, readBig(bytes, 5));
            Expect.equal(6, constantIndices(new int[] {1, 2, 3}));
            bytes[0] = 3;
            Expect.equal(0x0803, overwritten(bytes, bytes));
        }
        out.position = 9;
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> out.writeLittle(bytes, 0x7F0C0B0A));
        Expect.equal(13, out.position);
        Expect.equal(0xF10A0B0C, readBig(bytes, 8));
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> readBig(bytes, -1));
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> constantIndices(new int[2]));
    }
}
