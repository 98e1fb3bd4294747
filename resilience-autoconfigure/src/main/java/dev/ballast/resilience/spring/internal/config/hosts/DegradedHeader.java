package dev.ballast.resilience.spring.internal.config.hosts;

import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The header, or gRPC's trailer, in which another service says why its reply is degraded. Every client reads it here.
 *
 * @param believed the hosts whose word is taken
 */
public record DegradedHeader(HostList believed) {

    public static final String NAME = "X-Degraded";

    /**
     * Degrades the innermost call around the scope, unless the reply is a failure.
     *
     * @param lines all values of the header
     */
    public static void report(Scope scope, int status, Iterable<String> lines) {
        if (status < 500 && !Verdict.TRANSIENT_STATUSES.contains(status)) {
            // The client has limited the size of the head, and the ledger reads only the start of this.
            MethodContext.degradedDownstream(scope, String.join(",", lines));
        }
    }

    /**
     * The same for a response that this thread's attempt ends with. If that came through a client that Ballast sees, or from
     * a protected call inside this one, it has been reported already.
     */
    public static void reportReturned(int status, List<String> lines) {
        Scope attempt = Scope.current();
        CallScope call = attempt == null ? null : attempt.call();
        if (attempt != null && call != null && !call.hasHeard(attempt)) {
            report(attempt, status, lines);
        }
    }

    /** @param headers shows each header to a visitor, which is the one way that Spring 6 and 7 share */
    public static List<String> linesIn(Consumer<BiConsumer<String, Collection<String>>> headers) {
        List<String> lines = new ArrayList<>(1);
        headers.accept((name, values) -> {
            // Some clients list a name once for each spelling, each time with all its lines.
            if (NAME.equalsIgnoreCase(name) && !new HashSet<>(lines).containsAll(values)) {
                lines.addAll(values);
            }
        });
        return lines;
    }
}
