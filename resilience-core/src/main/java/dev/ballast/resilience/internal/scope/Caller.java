package dev.ballast.resilience.internal.scope;

import org.jspecify.annotations.Nullable;

/**
 * Who is calling. Two callers may see each other's stored values only if they are equal.
 *
 * @param principal the authenticated name
 * @param realm who gave the principal its name, such as a token's issuer; absent for the application's own users
 * @param visit for a caller without a principal, a digest of its session and credentials
 */
public record Caller(
        @Nullable String principal,
        @Nullable String realm,
        @Nullable String visit) {

    /** A caller who has shown nothing that could tell it from another. */
    public static final Caller NOBODY = new Caller(null, null, null);

    public static Caller named(String principal, @Nullable String realm) {
        return new Caller(principal, realm, null);
    }
}
