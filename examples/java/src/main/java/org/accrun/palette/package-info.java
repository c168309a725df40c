/** An application of accrun's Java API: {@link org.accrun.palette.Main} reduces a picture to a few colours by k-means. */
package org.accrun.palette;
