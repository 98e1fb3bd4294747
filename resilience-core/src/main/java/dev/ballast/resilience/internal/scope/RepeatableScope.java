package dev.ballast.resilience.internal.scope;

/**
 * Work that does no harm when it is repeated, such as fetching a token. Its writes are no effect of the calls around it
 * and get none of their keys. It keeps their deadline, and a protected call inside it judges its own writes as usual.
 */
public final class RepeatableScope extends Frame {

    private final Frame outer;

    public RepeatableScope(Frame outer) {
        super(outer, outer.deadline());
        this.outer = outer;
    }

    @Override
    boolean ended() {
        return outer.ended();
    }
}
