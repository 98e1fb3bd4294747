package dev.ballast.resilience.internal.scope;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Work that does no harm when it is repeated, such as fetching a token. Its writes are no effect of the calls around it
 * and get none of their keys. It keeps their deadline, and a protected call inside it judges its own writes as usual.
 */
public final class RepeatableScope extends Frame {

    private final Frame outer;
    private final @Nullable Object purpose;
    private volatile boolean closed;

    public RepeatableScope(Frame outer) {
        this(outer, null);
    }

    /** For work on the way to something else, such as the request that an interceptor is preparing. */
    public RepeatableScope(Frame outer, @Nullable Object purpose) {
        super(outer, outer.deadline());
        this.outer = outer;
        this.purpose = purpose;
    }

    /** The purposes of one type that the scopes around a frame have, innermost first. */
    public static <T> List<T> purposesAround(Frame at, Class<T> type) {
        List<T> found = new ArrayList<>();
        for (Frame frame = at; frame != null; frame = frame.parent) {
            if (frame instanceof RepeatableScope scope && type.isInstance(scope.purpose)) {
                found.add(type.cast(scope.purpose));
            }
        }
        return found;
    }

    /** The frame outside the scopes that lie between a frame and its call, or null if there is no such scope. */
    public static @Nullable Frame outside(Frame at) {
        Frame found = null;
        for (Frame frame = at; frame != null && !(frame instanceof Call); frame = frame.parent) {
            if (frame instanceof RepeatableScope scope) {
                found = scope.outer;
            }
        }
        return found;
    }

    /** From now on, a thread that still carries this scope works for the frame around it. */
    public void close() {
        closed = true;
    }

    @Override
    boolean ended() {
        return closed || outer.ended();
    }
}
