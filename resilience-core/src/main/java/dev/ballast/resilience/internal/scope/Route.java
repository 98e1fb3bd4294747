package dev.ballast.resilience.internal.scope;

import java.util.Set;

/**
 * What a request asked for, without anything that its sender could vary at will.
 *
 * @param method an HTTP method, or {@code GRPC}
 * @param pattern as the handler declares it, such as {@code /products/{sku}}
 */
public record Route(String method, String pattern) {
    private static final String ANY = "*";
    private static final Set<String> HTTP_METHODS =
            Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE");

    /** For all requests that no handler took. */
    public static final Route UNMATCHED = new Route(ANY, "unmatched");

    /** For all routes beyond the bound. */
    public static final Route OTHER = new Route(ANY, "other");

    /** A handler may take any method, and a client may invent one. All those that are not standard share a route. */
    public static Route http(String method, String pattern) {
        return new Route(HTTP_METHODS.contains(method) ? method : "OTHER", pattern.isEmpty() ? "/" : pattern);
    }

    /** @param fullMethodName such as {@code shop.Catalog/Find} */
    public static Route grpc(String fullMethodName) {
        return new Route("GRPC", "/" + fullMethodName);
    }

    /** {@code GET /products/{sku}}, {@code unmatched} or {@code other}. */
    public String name() {
        return method.equals(ANY) ? pattern : method + " " + pattern;
    }
}
