/* Preloaded, this gives one process the accounting of vm.overcommit_memory = 2, under which Linux
 * ignores MAP_NORESERVE. */
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void *charged_mmap(void *address, size_t size, int protection, int flags, int fd,
                   off_t offset) __asm__("mmap");

void *charged_mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the system call returns an address
    return (void *)syscall(SYS_mmap, address, size, protection, flags & ~MAP_NORESERVE, fd, offset);
}
