package dev.ballast.resilience.spring.internal.client;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises a request for an OAuth 2 access token (RFC 6749), which is sent by POST but is no write of the call. */
public final class TokenRequests {

    /** A longer body is not looked at. */
    public static final int LONGEST_FORM = 64 * 1024;

    /** The standard grants, and extensions, whose names are URNs. Another value may be a field of any other form. */
    private static final Pattern GRANT = Pattern.compile(
            "(?:^|&)grant_type=(?:(?:client_credentials|refresh_token|authorization_code|password)(?:&|$)|urn(?::|%3[Aa]))");

    private TokenRequests() {}

    public static boolean isForm(@Nullable String contentType) {
        return contentType != null
                && contentType.toLowerCase(Locale.ROOT).startsWith("application/x-www-form-urlencoded");
    }

    /** Whether a form or a query asks for a token. */
    public static boolean hasGrant(@Nullable String parameters) {
        return parameters != null && GRANT.matcher(parameters).find();
    }

    public static boolean hasGrant(byte[] form) {
        return form.length <= LONGEST_FORM && hasGrant(new String(form, StandardCharsets.ISO_8859_1));
    }
}
