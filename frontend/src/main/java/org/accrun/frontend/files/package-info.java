/** Reads the user's files, and writes files and the cache so that none is ever seen in part. */
package org.accrun.frontend.files;
