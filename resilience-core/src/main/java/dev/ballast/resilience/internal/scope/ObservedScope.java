package dev.ballast.resilience.internal.scope;

/** Carries what the observed policies of a call know to the stages and the calls inside them. It limits nothing. */
public final class ObservedScope extends Scope {

    private final Object note;

    public ObservedScope(Scope parent, Object note) {
        super(parent, parent.deadline());
        this.note = note;
    }

    public Object note() {
        return note;
    }

    @Override
    public boolean ended() {
        return parent == null || parent.ended();
    }
}
