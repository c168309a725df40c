package org.accrun.runtime.replay;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.Mailbox;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/** One step of a replay. */
abstract class Action {
    /** {@code device} is the device's side of {@code queue}, held for the replay. */
    abstract void run(ActivityQueue queue, DeviceQueue device);

    static final class Update extends Action {
        private final Traced value;

        Update(Traced value) {
            this.value = value;
        }

        @Override
        void run(ActivityQueue queue, DeviceQueue device) {
            value.update();
        }
    }

    static final class Start extends Action {
        final @Nullable Traced[] sources;
        private final CompiledKernel kernel;
        private final int groups;
        private final long[] arguments;

        Start(CompiledKernel kernel, int groups, long[] arguments, @Nullable Traced[] sources) {
            this.kernel = kernel;
            this.groups = groups;
            this.arguments = arguments;
            this.sources = sources;
        }

        @Override
        void run(ActivityQueue queue, DeviceQueue device) {
            for (int i = 0; i < sources.length; i++) {
                Traced source = sources[i];
                if (source != null) {
                    arguments[i] = source.bits;
                }
            }
            device.launch(kernel, groups, arguments);
        }
    }

    /** Makes the mailbox ready for what the next kernels will post. */
    static final class Expect extends Action {
        private final Post post;

        Expect(Post post) {
            this.post = post;
        }

        @Override
        void run(ActivityQueue queue, DeviceQueue device) {
            post.mailbox.expect(post.bytes);
        }
    }

    /** Sends a kernel's results on their way. */
    static final class Post extends Action {
        final List<Traced.Read> results = new ArrayList<>();
        final Mailbox mailbox;
        final long bytes;

        Post(Mailbox mailbox, long bytes) {
            this.mailbox = mailbox;
            this.bytes = bytes;
        }

        @Override
        void run(ActivityQueue queue, DeviceQueue device) {
            mailbox.post(device, bytes);
        }
    }

    /** Waits for what was posted. */
    static final class Receive extends Action {
        private final Post post;

        Receive(Post post) {
            this.post = post;
        }

        @Override
        void run(ActivityQueue queue, DeviceQueue device) {
            if (!post.mailbox.watch(device, post.bytes)) {
                queue.finish();
            }
        }
    }

    static final class Store extends Action {
        final Traced value;
        private final long address;
        private final Type type;

        Store(long address, Type type, Traced value) {
            this.address = address;
            this.type = type;
            this.value = value;
        }

        @Override
        void run(ActivityQueue queue, DeviceQueue device) {
            HostMemory.store(address, type, value.bits);
        }
    }
}
