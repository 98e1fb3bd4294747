package dev.ballast.resilience.spring.internal.client;

import dev.ballast.resilience.internal.effects.Effect;
import dev.ballast.resilience.internal.failure.proof.HttpAnswer;
import dev.ballast.resilience.internal.scope.Scope;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The key and the effect of one {@link ClientExchange} that is unsafe to repeat. */
final class ExchangeEffect {

    private final List<Effect> effects = new ArrayList<>(1);
    private final @Nullable String key;

    /**
     * From here on the request counts as sent.
     *
     * @param own the request for which an interceptor chain sends this one, if any
     * @param givenKey the key that the application set, if any
     */
    ExchangeEffect(
            Scope scope,
            @Nullable OutgoingRequest own,
            String route,
            URI uri,
            RequestContent content,
            @Nullable String givenKey) {
        List<OutgoingRequest> served = new ArrayList<>(OutgoingRequest.writesAround(scope));
        served.removeIf(request -> request == own || !request.isRepeatedBy(uri, content.digest()));
        // The scopes in which it counts as a write, outermost first. An interceptor scope separates each from the next.
        List<Scope> scopes = new ArrayList<>(List.of(scope));
        if (own != null && own.scope().call() != scope.call()) {
            scopes.add(0, own.scope());
        }
        served.forEach(request -> scopes.add(0, request.scope()));

        OutgoingRequest keeper = served.isEmpty() ? own : served.get(served.size() - 1);
        // Without the host, which a load balancer changes when it tries again.
        Object identity = content.identity() == null
                ? null
                : List.of(route, Objects.toString(uri.getRawQuery(), ""), content.identity());
        String chosen =
                givenKey == null && keeper != null && identity != null ? keeper.keyOfRepeat(identity) : givenKey;
        for (Scope at : scopes) {
            chosen = Effect.keyFor(at, route, uri + " " + content.digest(), chosen);
        }
        key = chosen;
        if (keeper != null && identity != null && chosen != null && givenKey == null) {
            keeper.sentWithKey(identity, chosen);
        }
        try {
            scopes.forEach(at -> effects.add(Effect.beginRequest(at, key)));
        } catch (RuntimeException e) {
            clear();
            throw e;
        }
    }

    @Nullable
    String key() {
        return key;
    }

    /** It was never sent, or has turned out to be no write of the call. */
    void clear() {
        effects.forEach(Effect::notSent);
    }

    void answered(HttpAnswer answer) {
        effects.forEach(effect -> effect.answered(answer));
    }
}
