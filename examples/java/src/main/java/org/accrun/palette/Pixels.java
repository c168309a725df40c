package org.accrun.palette;

/** The pixels of a picture, and the one step of k-means that looks at them all. A colour is {@code 0xRRGGBB}. */
interface Pixels {
    /** Gives each pixel its nearest colour. Returns, for each colour, the sums of red, green and blue and the count of its pixels. */
    long[] assign(int[] palette);

    /** For each pixel, the index of the colour that it was last given. */
    int[] nearest();
}
