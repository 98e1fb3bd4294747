package dev.ballast.resilience.internal.policy.retry;

import dev.ballast.resilience.internal.OneLine;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.scope.CallSite;
import org.jspecify.annotations.Nullable;

/** A suppressed exception that is added to a failure, to say why retrying stopped. */
final class StopNote extends RuntimeException {

    private static final long serialVersionUID = 1;

    private volatile String text = "";
    private transient volatile @Nullable Stop stop;

    private StopNote() {
        super(null, null, false, false);
    }

    /** An exception that is thrown again and again keeps one note, the latest. */
    static void attach(Throwable failure, CallSite site, int attempts, StopReason reason, long now) {
        StopNote note = on(failure);
        if (note == null) {
            note = new StopNote();
            failure.addSuppressed(note);
        }
        String text = "Retrying '" + OneLine.of(site.dependency()) + "' stopped after " + attempts
                + (attempts == 1 ? " attempt: " : " attempts: ") + reason.tag();
        Stop earlier = note.stop;
        String below = reason == StopReason.RETRIED_BELOW
                        && earlier != null
                        && earlier.reason().binding()
                ? earlier.origin()
                : null;
        note.text = below == null ? text : text + " (" + below + ")";
        note.stop = new Stop(site, reason, now, below == null ? text : below);
    }

    /** Whether another method gave up on this failure since that time, on a thread that our scope did not reach. */
    static boolean spentElsewhere(@Nullable Throwable failure, CallSite site, long since) {
        for (Throwable link : CauseChain.chain(failure)) {
            StopNote note = on(link);
            Stop stop = note == null ? null : note.stop;
            if (stop != null
                    && stop.reason().binding()
                    && !stop.site().identity().equals(site.identity())
                    && stop.at() - since > 0) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String getMessage() {
        return text;
    }

    private static @Nullable StopNote on(Throwable failure) {
        for (Throwable suppressed : failure.getSuppressed()) {
            if (suppressed instanceof StopNote note) {
                return note;
            }
        }
        return null;
    }

    private record Stop(CallSite site, StopReason reason, long at, String origin) {}
}
