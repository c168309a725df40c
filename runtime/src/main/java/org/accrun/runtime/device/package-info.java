/** What a back end supplies: memory, queues, and the compilation and launch of kernels. No OpenACC rule lives in a device. */
package org.accrun.runtime.device;
