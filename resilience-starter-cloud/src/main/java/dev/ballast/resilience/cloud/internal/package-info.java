/** The auto-configurations. No package here is public API. */
@NullMarked
package dev.ballast.resilience.cloud.internal;

import org.jspecify.annotations.NullMarked;
