package dev.ballast.resilience.cloud.internal.feign;

import dev.ballast.resilience.cloud.internal.breaker.BreakerName;
import dev.ballast.resilience.cloud.internal.breaker.BreakerRegistry;
import feign.Feign;
import feign.Target;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.cloud.openfeign.CircuitBreakerNameResolver;

/**
 * Makes a Feign client one dependency, with the client's name and a method for each of its own. A method keeps the id
 * that OpenFeign would give it, and is a dependency by itself, if settings name that id.
 */
final class FeignBreakerNames implements CircuitBreakerNameResolver {

    private final BreakerRegistry registry;
    // One entry for each method of each client.
    private final Map<String, Map<Method, String>> ids = new ConcurrentHashMap<>();

    FeignBreakerNames(BreakerRegistry registry) {
        this.registry = registry;
    }

    @Override
    public String resolveCircuitBreakerName(String client, Target<?> target, Method method) {
        return idOf(client, target.type(), method);
    }

    String idOf(String client, Class<?> type, Method method) {
        Map<Method, String> ofClient = ids.computeIfAbsent(client, any -> new ConcurrentHashMap<>());
        String known = ofClient.get(method);
        return known == null ? ofClient.computeIfAbsent(method, any -> define(client, type, method)) : known;
    }

    private String define(String client, Class<?> type, Method method) {
        String signature = Feign.configKey(type, method);
        String usual = signature.replaceAll("[^a-zA-Z0-9]", "");
        String dependency = registry.declarations().hasSettings(usual) ? usual : client;
        String id = client + " " + method;
        registry.define(id, new BreakerName(dependency, method.getName(), "breaker " + signature, method));
        return id;
    }
}
