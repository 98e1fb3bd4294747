package dev.ballast.resilience.internal.memory;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What an object and all that it refers to looked like at one moment. Taking it reads fields and iterates over the JDK's
 * collections. It calls no getter, {@code equals} or {@code hashCode} of the application's, so it loads nothing lazily.
 *
 * @param bytes an estimate of the heap that keeping the object takes
 * @param fingerprint of the content; if two of one object differ, the object has changed
 * @param ofOneRequest the type of a part that is of use to one request only, such as the request itself or a stream
 * @param ofUnknownSize the type of a part that may be large, but whose fields cannot be read
 */
public record Footprint(
        long bytes,
        long fingerprint,
        @Nullable Class<?> ofOneRequest,
        @Nullable Class<?> ofUnknownSize) {

    /** That of a {@link UUID}. */
    private static final int LARGEST_BOX = 32;

    /** Stops once the bytes exceed the limit. Its fingerprint takes only samples of long texts and arrays. */
    public static Footprint ofValue(@Nullable Object value, long limit) {
        return new ObjectWalk(limit, false).from(value);
    }

    /** Its fingerprint takes in all content, so that it can also be compared with that of another object. */
    public static Footprint ofKey(@Nullable Object key) {
        return new ObjectWalk(Long.MAX_VALUE, true).from(key);
    }

    /** The most that a value which {@link #isConstant} takes. It needs no walk. */
    public static long bytesOfConstant(@Nullable Object value) {
        return value instanceof String text ? ObjectWalk.bytesOf(text) : LARGEST_BOX;
    }

    /** A quick test for the commonest types that never change. */
    public static boolean isConstant(@Nullable Object value) {
        return value == null
                || value instanceof String
                || value instanceof Long
                || value instanceof Integer
                || value instanceof Boolean
                || value instanceof UUID
                || value instanceof Enum<?>;
    }
}
