/* Anonymous mappings, and what the machine has. */
#include "libc.h"

enum { PAGE = 4096, WRITABLE = 2, AT_ADDRESS = 0x10, ANONYMOUS = 0x20 };

/* Windows counts memory that can be used against its limit at once, and merely reserved addresses not at all. */
int LINUX(mprotect)(void *address, size_t bytes, int access) {
    DWORD protection = !access ? PAGE_NOACCESS : access & WRITABLE ? PAGE_READWRITE : PAGE_READONLY, before;
    return VirtualAlloc(address, bytes, MEM_COMMIT, protection) && VirtualProtect(address, bytes, protection, &before) ? 0 : (errno = ENOMEM, -1);
}

/* Only a whole mapping can be given back. A part of one stays reserved. */
int LINUX(munmap)(void *address, size_t bytes) {
    MEMORY_BASIC_INFORMATION after;
    VirtualQuery((char *)address + ((bytes + PAGE - 1) & -PAGE), &after, sizeof after);
    bool released = (after.State == MEM_FREE || after.AllocationBase != address) && VirtualFree(address, 0, MEM_RELEASE);
    return released || VirtualFree(address, bytes, MEM_DECOMMIT) ? 0 : (errno = EINVAL, -1);
}

void *LINUX(mmap)(void *hint, size_t bytes, int access, int flags, int file, int64_t offset) {
    if (!(flags & ANONYMOUS) || flags & AT_ADDRESS) refuse("mmap of a file, or at a fixed address,");
    void *address = VirtualAlloc(NULL, bytes, MEM_RESERVE, PAGE_NOACCESS);
    if (address && (!access || LINUX(mprotect)(address, bytes, access) == 0)) return address;
    if (address) LINUX(munmap)(address, bytes);
    return errno = ENOMEM, (void *)-1;
}

int LINUX(getpagesize)(void) { return PAGE; }

int64_t LINUX(sysconf)(int name) {
    enum { CLOCK_TICKS = 2, PAGE_SIZE = 30, PROCESSORS = 83, PROCESSORS_ONLINE = 84, PAGES = 85, FREE_PAGES = 86 };
    MEMORYSTATUSEX memory = {sizeof memory};
    GlobalMemoryStatusEx(&memory);
    switch (name) {
    case CLOCK_TICKS: return 100;
    case PAGE_SIZE: return PAGE;
    case PROCESSORS:
    case PROCESSORS_ONLINE: return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    case PAGES: return memory.ullTotalPhys / PAGE;
    case FREE_PAGES: return memory.ullAvailPhys / PAGE;
    default: return errno = EINVAL, -1;
    }
}
