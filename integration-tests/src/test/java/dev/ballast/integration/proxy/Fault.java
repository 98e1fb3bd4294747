package dev.ballast.integration.proxy;

import java.time.Duration;
import java.util.function.Predicate;

/**
 * One mishap, for the first request that matches.
 *
 * @param request sees each piece that a client sends, as ISO-8859-1 text; it may count them
 * @param delay how long {@link Action#DELAY} holds the bytes back
 */
public record Fault(Predicate<String> request, Moment moment, Action action, Duration delay) {

    /** How far the exchange gets. */
    public enum Moment {
        BEFORE_REQUEST,
        HALFWAY_THROUGH_REQUEST,
        BEFORE_RESPONSE,
        HALFWAY_THROUGH_RESPONSE
    }

    /** What happens then. */
    public enum Action {
        /** Both sides see the connection end. */
        DROP,
        /** Both sides get a TCP reset. */
        RESET,
        /** The bytes arrive late, even if their sender has gone by then. */
        DELAY
    }

    /** The server carries out the first request that holds the text, and its response is lost. */
    public static Fault lostResponseTo(String text) {
        return new Fault(piece -> piece.contains(text), Moment.BEFORE_RESPONSE, Action.DROP, Duration.ZERO);
    }

    @Override
    public String toString() {
        return action + " " + moment;
    }
}
