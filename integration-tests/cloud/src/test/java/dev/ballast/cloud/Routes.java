package dev.ballast.cloud;

import org.springframework.test.context.DynamicPropertyRegistry;

/** Declares routes in properties. Each has the path, the breaker and the dependency of its name. */
public final class Routes {

    private final DynamicPropertyRegistry properties;
    private final String prefix;
    private final String idArgument;
    private int routes;
    private int filters;
    private String name = "";

    /** The gateways call the id of a breaker by different names. */
    public Routes(DynamicPropertyRegistry properties, String gateway, String idArgument) {
        this.properties = properties;
        this.prefix = "spring.cloud.gateway.server." + gateway + ".routes";
        this.idArgument = idArgument;
    }

    /** The arguments of its breaker are pairs of a name and a value. */
    public Routes route(String id, String... arguments) {
        return path(id).breaker(id, arguments);
    }

    /** A route that has no filter yet. */
    public Routes path(String id) {
        name = id;
        routes++;
        filters = 0;
        set(".id", id);
        set(".uri", Upstream.SERVER.url());
        set(".predicates[0]", "Path=/" + id + "/**");
        return this;
    }

    public Routes breaker(String id, String... arguments) {
        String filter = ".filters[" + filters++ + "]";
        set(filter + ".name", "CircuitBreaker");
        set(filter + ".args." + idArgument, id);
        for (int i = 0; i < arguments.length; i += 2) {
            set(filter + ".args." + arguments[i], arguments[i + 1]);
        }
        return this;
    }

    public Routes filter(String shortcut) {
        set(".filters[" + filters++ + "]", shortcut);
        return this;
    }

    public Routes setting(String setting, String value) {
        properties.add("resilience.dependencies." + name + "." + setting, () -> value);
        return this;
    }

    private void set(String key, String value) {
        properties.add(prefix + "[" + (routes - 1) + "]" + key, () -> value);
    }
}
