/** Keeps the buckets of rate limits in Redis, where all instances draw on them. Bucket4j does their arithmetic. */
@NullMarked
package dev.ballast.resilience.spring.internal.data.ratestore;

import org.jspecify.annotations.NullMarked;
