/** Works out what the observed policies would have done with an attempt, beside the attempt and without touching it. */
@NullMarked
package dev.ballast.resilience.internal.pipeline.observe;

import org.jspecify.annotations.NullMarked;
