/** What failed responses show about the dependencies of their routes. */
@NullMarked
package dev.ballast.resilience.spring.internal.findings.route;

import org.jspecify.annotations.NullMarked;
