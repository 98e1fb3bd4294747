package dev.ballast.resilience.spring.internal.server.idempotency;

import static dev.ballast.resilience.spring.internal.server.inbound.OutcomeHeaders.NO_RETRY;

import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.spring.internal.server.inbound.OutcomeHeaders;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A response that is stored, or sent instead of running a handler.
 *
 * @param kind what the body is
 * @param status the HTTP status
 * @param headers the header lines, in order
 * @param body the content, or for an error page its message
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would double the cost of a replay.
public record StoredResponse(Kind kind, int status, List<Header> headers, byte[] body) implements ClaimDecision {

    /**
     * Cookies and credentials belong to one exchange and framing to one connection. {@code Retry-After} would be wrong,
     * since a later repeat gets the same replay.
     */
    private static final Set<String> NOT_STORED = Set.of(
            "set-cookie",
            "set-cookie2",
            "authorization",
            "authentication-info",
            "proxy-authentication-info",
            "connection",
            "keep-alive",
            "transfer-encoding",
            "trailer",
            "upgrade",
            "content-length",
            "date",
            "retry-after");

    private static final Set<Integer> RETRIED_CLIENT_ERRORS = Set.of(408, 425, 429);

    /** What a handler sent, less the headers that must not be sent twice. */
    public static StoredResponse recorded(Kind kind, int status, List<Header> headers, byte[] body) {
        List<Header> kept = headers.stream()
                .filter(header -> !NOT_STORED.contains(header.name().toLowerCase(Locale.ROOT)))
                .toList();
        return new StoredResponse(kind, status, kept, body);
    }

    /** The mark of a handler that ran, but whose response broke off or was too large to keep. */
    public static StoredResponse lost(int status) {
        return new StoredResponse(Kind.LOST, status, List.of(), new byte[0]);
    }

    /** The mark of a handler whose exception was left to the container. */
    public static StoredResponse serverError() {
        return new StoredResponse(Kind.ERROR_PAGE, 500, List.of(), new byte[0]);
    }

    /**
     * The header that keeps clients from retrying a stored response, which they would only get again. Null for a status
     * that nobody retries.
     */
    public static @Nullable Header noRetryMark(int status) {
        if (status >= 500) {
            return new Header(NO_RETRY, "unknown-result");
        }
        return RETRIED_CLIENT_ERRORS.contains(status) ? new Header(NO_RETRY, "true") : null;
    }

    /** With an error {@code Retry-After} asks for the same request again. With a 202 or a redirect it does not. */
    public static boolean keepsRetryAfter(int status) {
        return status < 400;
    }

    /** The first line of each name replaces what the target has under that name, and further lines are added. */
    public void writeHeaders(BiConsumer<String, String> set, BiConsumer<String, String> add) {
        Set<String> seen = new HashSet<>();
        headers.forEach(header -> (seen.add(header.name()) ? set : add).accept(header.name(), header.value()));
    }

    /** The server sets these headers outside the handler, where they are not recorded. */
    StoredResponse withDegradationsOf(RequestScope request, OutcomeHeaders outcomeHeaders) {
        if (request.degradations().isEmpty()) {
            return this;
        }
        List<Header> all = new ArrayList<>(headers);
        all.removeIf(header -> OutcomeHeaders.isReportedAlready(request, header.name()));
        outcomeHeaders.writeDegradations(request, (name, value) -> {
            all.removeIf(header -> header.name().equalsIgnoreCase(name));
            all.add(new Header(name, value));
        });
        return new StoredResponse(kind, status, all, body);
    }

    StoredResponse replayed() {
        if (kind == Kind.LOST) {
            return KeyRefusal.RESPONSE_LOST.toResponse();
        }
        StoredResponse replay = with("Idempotent-Replayed", "true");
        Header mark = noRetryMark(status);
        boolean marked = headers.stream().anyMatch(header -> header.name().equalsIgnoreCase(NO_RETRY));
        return mark == null || marked ? replay : replay.with(mark.name(), mark.value());
    }

    StoredResponse with(String name, String value) {
        List<Header> all = new ArrayList<>(headers);
        all.add(new Header(name, value));
        return new StoredResponse(kind, status, all, body);
    }

    /** What the body is. The order is part of the stored format. */
    public enum Kind {
        /** The bytes that were sent. */
        CONTENT,
        /** The message for the container's error page. */
        ERROR_PAGE,
        /** Nothing. */
        LOST
    }

    /**
     * One header line.
     *
     * @param name its name
     * @param value its value
     */
    public record Header(String name, String value) {}
}
