package dev.ballast.resilience.spring.internal.data.ratestore;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * Settings of rates that are shared through Redis.
 *
 * @param namespace Applications with the same name share their rates. Defaults to spring.application.name.
 */
@ConfigurationProperties("resilience.rate-store")
record RateStoreProperties(@Nullable String namespace) {}
