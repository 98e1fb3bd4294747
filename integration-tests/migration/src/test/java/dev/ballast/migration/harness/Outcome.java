package dev.ballast.migration.harness;

import java.util.Arrays;
import java.util.List;

/**
 * How one call went.
 *
 * @param pauses the milliseconds between attempts
 * @param result the value, or the simple name of the exception; a stream's items come first, joined by spaces
 * @param millis the length of the whole call
 */
public record Outcome(int attempts, List<Long> pauses, String result, long millis) {

    /** A call whose attempts take no time, with these pauses between them. */
    public static Outcome ends(String result, long... pauses) {
        return new Outcome(
                pauses.length + 1,
                Arrays.stream(pauses).boxed().toList(),
                result,
                Arrays.stream(pauses).sum());
    }

    public static Outcome rejected(String result) {
        return new Outcome(0, List.of(), result, 0);
    }

    public Outcome after(long totalMillis) {
        return new Outcome(attempts, pauses, result, totalMillis);
    }
}
