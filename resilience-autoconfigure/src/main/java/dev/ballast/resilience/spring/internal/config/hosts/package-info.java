/** The lists of hosts that HTTP and gRPC clients tell their deadline, and believe when they report degradations. */
@NullMarked
package dev.ballast.resilience.spring.internal.config.hosts;

import org.jspecify.annotations.NullMarked;
