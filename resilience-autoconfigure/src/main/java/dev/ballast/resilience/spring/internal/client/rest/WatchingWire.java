package dev.ballast.resilience.spring.internal.client.rest;

import dev.ballast.resilience.spring.internal.client.Fields;
import dev.ballast.resilience.spring.internal.client.JdkTrail;
import dev.ballast.resilience.spring.internal.client.OpenReply;
import dev.ballast.resilience.spring.internal.client.ReactorReplies;
import dev.ballast.resilience.spring.internal.client.ReactorTrail;
import dev.ballast.resilience.spring.internal.client.RequestTrail;
import dev.ballast.resilience.spring.internal.client.WatchedJdkClient;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.ClientHttpRequest;

/** An interrupt cancels a request of the JDK's client or Reactor Netty, but only until the head of the reply has come. */
final class WatchingWire implements Wire {

    private final OpenReply reply = new OpenReply();
    private final RequestTrail trail;

    private WatchingWire(RequestTrail trail) {
        this.trail = trail;
    }

    static @Nullable Wire ofJdk(ClientHttpRequest request) {
        JdkTrail trail = new JdkTrail();
        return of(
                request,
                java.net.http.HttpClient.class,
                trail,
                (client, reply) -> new WatchedJdkClient(client, reply, trail));
    }

    static @Nullable Wire ofReactor(ClientHttpRequest request) {
        ReactorTrail trail = new ReactorTrail();
        return of(
                request,
                reactor.netty.http.client.HttpClient.class,
                trail,
                (client, reply) -> ReactorReplies.watch(client, reply, trail));
    }

    /** Replaces the request's client with the one that {@code watch} makes of it, which takes hold of the reply. */
    private static <C> @Nullable Wire of(
            ClientHttpRequest request, Class<C> type, RequestTrail trail, BiFunction<C, OpenReply, C> watch) {
        C client = Fields.read(request, "httpClient", type);
        WatchingWire wire = new WatchingWire(trail);
        return client != null && Fields.write(request, "httpClient", watch.apply(client, wire.reply)) ? wire : null;
    }

    @Override
    public RequestTrail trail() {
        return trail;
    }

    @Override
    public void abort() {
        reply.drop();
    }
}
