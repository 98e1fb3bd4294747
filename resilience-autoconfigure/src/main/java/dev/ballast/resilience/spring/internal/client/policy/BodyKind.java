package dev.ballast.resilience.spring.internal.client.policy;

import java.util.Set;

/** When the caller gets the body of a response. */
public enum BodyKind {
    /** The attempt reads it first, up to {@link #MOST_READ_AHEAD}, so one that stalls or breaks off can be retried. */
    READ_AHEAD,
    /** The caller reads it as it comes, under the attempt's time limit and with its permits. */
    STREAMED,
    /** It is meant to last, so the attempt ends with the head of the response. */
    LASTING;

    /** As much as WebClient's codecs hold by default. */
    static final int MOST_READ_AHEAD = 256 * 1024;

    static final int MOST_OF_A_FAILED_WRITE = 2 * 1024 * 1024;

    private static final Set<String> LASTING_TYPES = Set.of(
            "text/event-stream",
            "application/x-ndjson",
            "application/stream+json",
            "application/jsonl",
            "application/json-seq",
            "multipart/x-mixed-replace");

    /** @param limited whether a deadline ends the attempt, so that its body cannot be meant to go on for ever */
    static BodyKind of(ResponseHead head, boolean bodiless, boolean limited) {
        if (bodiless || head.error()) {
            return READ_AHEAD;
        }
        String type = head.mediaType();
        if (head.status() == 101 || LASTING_TYPES.contains(type)) {
            return LASTING;
        }
        long length = head.contentLength();
        if (length >= 0) {
            return length <= MOST_READ_AHEAD ? READ_AHEAD : STREAMED;
        }
        // A document is of no use before its end. Of anything else, the caller may be waiting for the first part.
        return limited && (type.endsWith("json") || type.endsWith("xml")) ? READ_AHEAD : STREAMED;
    }
}
