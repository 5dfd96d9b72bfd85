/** Prints what an action throws, in full but for identity hashes. */
final class Messages {
    private Messages() {}

    static void of(String label, Check.Action action) {
        StringBuilder text = new StringBuilder();
        try {
            action.run();
            text.append("completed");
        } catch (Throwable thrown) {
            for (Throwable each = thrown; each != null; each = each.getCause()) {
                text.append(each == thrown ? "" : " <- ").append(each);
            }
        }
        Check.print(label, text.toString().replaceAll("@(0x)?\\p{XDigit}{4,}", "@HASH"));
    }
}
