package dev.ballast.resilience.spring.internal.client;

import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;

/**
 * What is known of the body of a request before it is sent.
 *
 * @param digest equal for equal bodies, in any attempt; empty if unknown
 * @param identity equal when an interceptor sends the same body again; null if unknown
 * @param asksForToken whether it is the form of an OAuth 2 token request
 */
public record RequestContent(String digest, @Nullable Object identity, boolean asksForToken) {

    public static final RequestContent UNKNOWN = new RequestContent("", null, false);
    public static final RequestContent EMPTY = new RequestContent("", "", false);

    public static RequestContent of(byte[] bytes, @Nullable String contentType) {
        String digest = DigestUtils.md5DigestAsHex(bytes);
        return new RequestContent(digest, digest, TokenRequests.isForm(contentType) && TokenRequests.hasGrant(bytes));
    }
}
